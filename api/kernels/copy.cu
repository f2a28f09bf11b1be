// Kernels that move or make elements and do no arithmetic on their operands.
#include "api/kernels/numbers.cuh"

namespace simcu::kernels {

/// A struct, since copying one out of unwritten memory is no fault.
template <class Word, int Count>
struct alignas(sizeof(Word) * Count) Unit {
  Word words[Count];
};

template <class Word, int Count>
__global__ void copy(const Copy a) {
  const Index index = thread_index();
  if (index >= a.count) return;
  const auto at = locate(a.walk, index);
  auto& target = *reinterpret_cast<Unit<Word, Count>*>(a.target + at.of[0]);
  if (a.source) {
    target = *reinterpret_cast<const Unit<Word, Count>*>(a.source + at.of[1]);
  } else if constexpr (Count == 1) {
    target.words[0] = static_cast<Word>(a.value.low);
  } else {
    target = {{a.value.low, a.value.high}};
  }
}

__global__ void stage(const Stage a) {
  if (thread_index() == 0) *a.target = a.bytes;
}

template <class T>
__global__ void cast(const Cast a) {
  const Index index = thread_index();
  if (index >= a.count) return;
  const auto at = locate(a.walk, index);
  store(a.out, at.of[0], read<T>(a.in[0].data + at.of[1], a.in[0].type));
}

/// Only the chosen element is read.
template <class T>
__global__ void where(const Where a) {
  const Index index = thread_index();
  if (index >= a.count) return;
  const auto at = locate(a.walk, index);
  store(a.out, at.of[0], load<bool>(a.in[0], at.of[1]) ? load<T>(a.in[1], at.of[2]) : load<T>(a.in[2], at.of[3]));
}

template <class T>
__global__ void arange(const Arange a) {
  const Index index = thread_index();
  if (index >= a.count) return;
  const T first = get<T>(a.first);
  const T second = get<T>(a.second);
  store(a.out, index * a.stride,
        index == 0   ? first
        : index == 1 ? second
                     : first + static_cast<T>(index) * (second - first));
}

void add_copy_kernels(Table& table) {
  using detail::kernel_ref;
  table.copy[0] = kernel_ref(copy<std::uint8_t, 1>);
  table.copy[1] = kernel_ref(copy<std::uint16_t, 1>);
  table.copy[2] = kernel_ref(copy<std::uint32_t, 1>);
  table.copy[3] = kernel_ref(copy<std::uint64_t, 1>);
  table.copy[4] = kernel_ref(copy<std::uint64_t, 2>);
  table.stage = kernel_ref(stage);

  table.cast[kSigned] = kernel_ref(cast<Signed>);
  table.cast[kUnsigned] = kernel_ref(cast<Unsigned>);
  table.cast[kFloat] = kernel_ref(cast<float>);
  table.cast[kDouble] = kernel_ref(cast<double>);
  table.cast[kComplexFloat] = table.cast[kComplexDouble] = kernel_ref(cast<Complex<double>>);

  table.where[kSigned] = table.where[kUnsigned] = kernel_ref(where<Signed>);
  table.where[kFloat] = kernel_ref(where<float>);
  table.where[kDouble] = kernel_ref(where<double>);
  table.where[kComplexFloat] = kernel_ref(where<Complex<float>>);
  table.where[kComplexDouble] = kernel_ref(where<Complex<double>>);

  table.arange[kSigned] = table.arange[kUnsigned] = kernel_ref(arange<Unsigned>);
  table.arange[kFloat] = kernel_ref(arange<float>);
  table.arange[kDouble] = kernel_ref(arange<double>);
}

}  // namespace simcu::kernels
