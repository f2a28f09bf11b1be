// A launch is one level of a tree. With no atomics, a result does not depend on the schedule.
#include "api/kernels/arithmetic.cuh"

namespace simcu::kernels {

/// The elements that one thread folds, of which there is at least one, and where it stores its value.
struct Share {
  const char* in;
  Index out;
  Index first;
  Index end;
  Index step;
};

// Up to 32 parts interleave in one stretch of elements, so that a warp reads neighbours.
SIMCU_INLINE Share share_of(const Reduce& a, Index index) {
  const Index inner = split_off(index, a.parts_adjacent ? a.parts : a.results);
  const Index part = a.parts_adjacent ? inner : index;
  const auto at = locate(a.kept, a.parts_adjacent ? index : inner);
  const Index leader = part & ~Index{31};
  const Index lanes = minimum<Index>(32, a.parts - leader);
  const Index start = leader * kFanIn;
  return {a.in + at.of[0], at.of[1] + part * a.part_stride, start + (part - leader),
          minimum(a.length, start + lanes * kFanIn), lanes};
}

template <class T>
SIMCU_INLINE T combine(Reduction op, T x, T y) {
  switch (op) {
    case Reduction::Prod:
      return multiply(x, y);
    case Reduction::Min:
      return minimum(x, y);
    case Reduction::Max:
      return maximum(x, y);
    case Reduction::Any:
      return convert<T>(truth(x) || truth(y));
    case Reduction::All:
      return convert<T>(truth(x) && truth(y));
    default:
      return add(x, y);
  }
}

template <class T>
__global__ void reduce(const Reduce a) {
  const Index index = thread_index();
  if (index >= a.results * a.parts) return;
  const Share share = share_of(a, index);
  T total{};
  for (Index at = share.first; at < share.end; at += share.step) {
    const T value = read<T>(share.in + locate(a.folded, at).of[0], a.in_type);
    total = at == share.first ? value : combine(a.op, total, value);
  }
  if constexpr (kIsComplex<T>) {
    if (a.divisor != 0) total = {total.re / a.divisor, total.im / a.divisor};
  } else if constexpr (std::is_floating_point_v<T>) {
    if (a.divisor != 0) total /= a.divisor;
  }
  store(a.out, share.out, total);
}

/// Four totals keep four loads in flight, and keep each chain of roundings short.
template <class Element, class Total>
__global__ void dense_sum(const Reduce a) {
  const Index index = thread_index();
  if (index >= a.results * a.parts) return;
  // The usual case, in a form that the simulator can vectorise. It adds in the same order.
  if (const Index leader = index & ~Index{31}; a.results == 1 && (leader + 32) * kFanIn <= a.length) {
    const auto* own = reinterpret_cast<const Element*>(a.in) + leader * kFanIn + (index & 31);
    Total sums[4] = {};
#pragma nounroll
    for (int at = 0; at < 32 * kFanIn; at += 4 * 32) {
      sums[0] += own[at];
      sums[1] += own[at + 32];
      sums[2] += own[at + 64];
      sums[3] += own[at + 96];
    }
    return put<Total>(a.out.data + index * a.part_stride, (sums[0] + sums[1]) + (sums[2] + sums[3]));
  }
  const Share share = share_of(a, index);
  const auto* in = reinterpret_cast<const Element*>(share.in);
  Total totals[4] = {};
  Index at = share.first;
  for (; at + 3 * share.step < share.end; at += 4 * share.step) {
    totals[0] += in[at];
    totals[1] += in[at + share.step];
    totals[2] += in[at + 2 * share.step];
    totals[3] += in[at + 3 * share.step];
  }
  for (; at < share.end; at += share.step) totals[0] += in[at];
  put<Total>(a.out.data + share.out, (totals[0] + totals[1]) + (totals[2] + totals[3]));
}

void add_reduce_kernels(Table& table) {
  using detail::kernel_ref;
  table.reduce[kSigned] = kernel_ref(reduce<Signed>);
  table.reduce[kUnsigned] = kernel_ref(reduce<Unsigned>);
  table.reduce[kDouble] = kernel_ref(reduce<double>);
  table.reduce[kComplexDouble] = kernel_ref(reduce<Complex<double>>);
  const auto sum_of = [&](Number type) -> Table::Kernel& { return table.dense_sum[static_cast<int>(type)]; };
  sum_of(Number::U8) = kernel_ref(dense_sum<std::uint8_t, Unsigned>);
  sum_of(Number::I32) = kernel_ref(dense_sum<std::int32_t, Signed>);
  sum_of(Number::I64) = sum_of(Number::U64) = kernel_ref(dense_sum<Unsigned, Unsigned>);
  sum_of(Number::F32) = kernel_ref(dense_sum<float, float>);
  sum_of(Number::F64) = kernel_ref(dense_sum<double, double>);
}

}  // namespace simcu::kernels
