// The common arithmetic, with nothing to decide for each element.
#include <initializer_list>

#include "api/kernels/numbers.cuh"

namespace simcu::kernels {

template <BinaryOp Op, class T>
SIMCU_INLINE T compute(T x, T y) {
  if constexpr (Op == BinaryOp::Add) {
    return static_cast<T>(x + y);
  } else if constexpr (Op == BinaryOp::Subtract) {
    return static_cast<T>(x - y);
  } else if constexpr (Op == BinaryOp::Multiply) {
    return static_cast<T>(x * y);
  } else {
    return x / y;
  }
}

template <class T>
SIMCU_INLINE T element(const Input& input, Index index) {
  return input.data ? reinterpret_cast<const T*>(input.data)[index] : get<T>(input.value);
}

/// The loads come first, so that all are in flight at once although `out` may be an input.
template <BinaryOp Op, class T, class Left, class Right>
SIMCU_INLINE void whole_run(T* out, Index first, Left left, Right right) {
  T results[kDenseRun];
#pragma unroll
  for (int step = 0; step < kDenseRun; ++step) {
    results[step] = compute<Op>(left(first + step * kBlock), right(first + step * kBlock));
  }
#pragma unroll
  for (int step = 0; step < kDenseRun; ++step) out[first + step * kBlock] = results[step];
}

/// All threads of a block take one branch.
template <class T, BinaryOp Op>
__global__ void dense(const Dense a) {
  const Index start = static_cast<Index>(blockIdx.x) * (kBlock * kDenseRun);
  const Index first = start + threadIdx.x;
  auto* out = reinterpret_cast<T*>(a.out);
  const auto array = [](const Input& in) {
    return [data = reinterpret_cast<const T*>(in.data)](Index at) { return data[at]; };
  };
  const auto scalar = [](const Input& in) { return [value = get<T>(in.value)](Index) { return value; }; };
  if (start + kBlock * kDenseRun <= a.count && a.in[0].data) {
    if (a.in[1].data) return whole_run<Op>(out, first, array(a.in[0]), array(a.in[1]));
    return whole_run<Op>(out, first, array(a.in[0]), scalar(a.in[1]));
  }
  for (Index at = first; at < a.count && at < start + kBlock * kDenseRun; at += kBlock) {
    out[at] = compute<Op>(element<T>(a.in[0], at), element<T>(a.in[1], at));
  }
}

template <class T>
void add_dense(Table& table, Number type) {
  auto& row = table.dense[static_cast<int>(type)];
  row[static_cast<int>(BinaryOp::Add)] = detail::kernel_ref(dense<T, BinaryOp::Add>);
  row[static_cast<int>(BinaryOp::Subtract)] = detail::kernel_ref(dense<T, BinaryOp::Subtract>);
  row[static_cast<int>(BinaryOp::Multiply)] = detail::kernel_ref(dense<T, BinaryOp::Multiply>);
  if constexpr (std::is_floating_point_v<T>) {
    row[static_cast<int>(BinaryOp::Divide)] = detail::kernel_ref(dense<T, BinaryOp::Divide>);
  }
}

// Unsigned arithmetic wraps, and gives the same bits for signed values.
void add_dense_kernels(Table& table) {
  for (const Number type : {Number::I8, Number::U8}) add_dense<std::uint8_t>(table, type);
  for (const Number type : {Number::I32, Number::U32}) add_dense<std::uint32_t>(table, type);
  for (const Number type : {Number::I64, Number::U64}) add_dense<std::uint64_t>(table, type);
  add_dense<float>(table, Number::F32);
  add_dense<double>(table, Number::F64);
}

}  // namespace simcu::kernels
