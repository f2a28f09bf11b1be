// Every operation on any strides and types. All threads take the same branch of each switch.
#include "api/kernels/complex_ops.cuh"
#include "api/kernels/integer_ops.cuh"
#include "api/kernels/real_ops.cuh"

namespace simcu::kernels {

template <class Ops, class T>
SIMCU_INLINE T evaluate(UnaryOp op, T x) {
  switch (op) {
    case UnaryOp::Negative:
      return negate(x);
    case UnaryOp::IsNan:
      return convert<T>(is_nan(x));
    case UnaryOp::IsInf:
      return convert<T>(Ops::is_infinite(x));
    case UnaryOp::IsFinite:
      return convert<T>(!is_nan(x) && !Ops::is_infinite(x));
    case UnaryOp::LogicalNot:
      return convert<T>(!truth(x));
    default:
      return Ops::apply(op, x);
  }
}

SIMCU_INLINE bool compare(BinaryOp op, bool below, bool same, bool above) {
  switch (op) {
    case BinaryOp::Equal:
      return same;
    case BinaryOp::NotEqual:
      return !same;
    case BinaryOp::Less:
      return below;
    case BinaryOp::LessEqual:
      return below || same;
    case BinaryOp::Greater:
      return above;
    default:
      return above || same;
  }
}

template <class Ops, class T>
SIMCU_INLINE T evaluate(BinaryOp op, T x, T y) {
  switch (op) {
    case BinaryOp::Add:
      return add(x, y);
    case BinaryOp::Subtract:
      return add(x, negate(y));
    case BinaryOp::Multiply:
      return multiply(x, y);
    case BinaryOp::Minimum:
      return minimum(x, y);
    case BinaryOp::Maximum:
      return maximum(x, y);
    case BinaryOp::LogicalAnd:
      return convert<T>(truth(x) && truth(y));
    case BinaryOp::LogicalOr:
      return convert<T>(truth(x) || truth(y));
    case BinaryOp::LogicalXor:
      return convert<T>(truth(x) != truth(y));
    default:
      return op >= BinaryOp::Equal ? convert<T>(compare(op, less(x, y), equal(x, y), less(y, x)))
                                   : Ops::apply(op, x, y);
  }
}

template <class T, class Ops>
__global__ void unary(const Unary a) {
  const Index index = thread_index();
  if (index >= a.count) return;
  const auto at = locate(a.walk, index);
  store(a.out, at.of[0], evaluate<Ops>(a.op, load<T>(a.in[0], at.of[1])));
}

template <class T, class Ops>
__global__ void binary(const Binary a) {
  const Index index = thread_index();
  if (index >= a.count) return;
  const auto at = locate(a.walk, index);
  store(a.out, at.of[0], evaluate<Ops>(a.op, load<T>(a.in[0], at.of[1]), load<T>(a.in[1], at.of[2])));
}

/// Exact, although no type holds both int64 and uint64.
__global__ void compare_mixed(const Binary a) {
  const Index index = thread_index();
  if (index >= a.count) return;
  const auto at = locate(a.walk, index);
  const auto x = load<Unsigned>(a.in[0], at.of[1]);
  const auto y = load<Unsigned>(a.in[1], at.of[2]);
  const bool x_negative = a.in[0].type != Number::U64 && static_cast<Signed>(x) < 0;
  const bool y_negative = a.in[1].type != Number::U64 && static_cast<Signed>(y) < 0;
  const bool below = x_negative == y_negative ? x < y : x_negative;
  const bool same = x_negative == y_negative && x == y;
  put<bool>(a.out.data + at.of[0], compare(a.op, below, same, !below && !same));
}

template <class T, class Ops>
void add_domain(Table& table, Domain domain) {
  table.unary[domain] = detail::kernel_ref(unary<T, Ops>);
  table.binary[domain] = detail::kernel_ref(binary<T, Ops>);
}

void add_elementwise_kernels(Table& table) {
  add_domain<Signed, IntegerOps<Signed>>(table, kSigned);
  add_domain<Unsigned, IntegerOps<Unsigned>>(table, kUnsigned);
  add_domain<float, RealOps<float>>(table, kFloat);
  add_domain<double, RealOps<double>>(table, kDouble);
  add_domain<Complex<float>, ComplexOps<float>>(table, kComplexFloat);
  add_domain<Complex<double>, ComplexOps<double>>(table, kComplexDouble);
  table.compare_mixed = detail::kernel_ref(compare_mixed);
}

}  // namespace simcu::kernels
