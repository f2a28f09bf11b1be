// Logic, shifts and bit fields. A later step gives over-wide shifts PTX's results, which these rely on.
#include "compiler/ptx/instruction.hpp"

namespace simcu::compiler::ptx {

using namespace llvm;

namespace {

Value* shift_count(Operation& op, std::size_t index, Format format, unsigned most) {
  return op.b.CreateZExtOrTrunc(op.b.CreateBinaryIntrinsic(Intrinsic::umin, op.read(index, kWord), op.b.getInt32(most)),
                                op.type_of(format));
}

Value* low_byte(Operation& op, std::size_t index, Format format) {
  return op.b.CreateZExt(op.read(index, {'u', 8}), op.type_of(format));
}

Value* low_ones(Builder& b, Value* count) {
  return b.CreateNot(b.CreateShl(Constant::getAllOnesValue(count->getType()), count));
}

Value* both_words(Operation& op) {
  return op.b.CreateOr(op.b.CreateZExt(op.read(1, kWord), op.b.getInt64Ty()),
                       op.b.CreateShl(op.b.CreateZExt(op.read(2, kWord), op.b.getInt64Ty()), 32));
}

Value* extracted(Operation& op, Format format) {
  Builder& b = op.b;
  Value* source = op.read(1, format);
  Value* length = low_byte(op, 3, format);
  Value* position = low_byte(op, 2, format);
  Value* moved = format.is_signed() ? b.CreateAShr(source, position) : b.CreateLShr(source, position);
  Value* field = b.CreateAnd(moved, low_ones(b, length));
  if (!format.is_signed()) return field;
  Value* top = b.CreateAShr(moved, b.CreateSub(length, b.getIntN(format.bits, 1)));
  Value* is_negative = b.CreateAnd(b.CreateTrunc(top, b.getInt1Ty()), b.CreateIsNotNull(length));
  return b.CreateSelect(is_negative, b.CreateOr(field, b.CreateNot(low_ones(b, length))), field);
}

Value* permuted(Operation& op) {
  Builder& b = op.b;
  Value* result = b.getInt32(0);
  for (unsigned i = 0; i < 4; ++i) {
    Value* selector = b.CreateLShr(op.read(3, kWord), 4 * i);
    Value* byte = b.CreateTrunc(
        b.CreateLShr(both_words(op), b.CreateZExt(b.CreateShl(b.CreateAnd(selector, 7), 3), b.getInt64Ty())),
        b.getInt8Ty());
    byte = b.CreateSelect(b.CreateIsNull(b.CreateAnd(selector, 8)), byte, b.CreateAShr(byte, 7));
    result = b.CreateOr(result, b.CreateShl(b.CreateZExt(byte, b.getInt32Ty()), 8 * i));
  }
  return result;
}

Value* looked_up(Operation& op) {
  Builder& b = op.b;
  Value* result = b.getInt32(0);
  for (unsigned row = 0; row < 8; ++row) {
    Value* term = b.CreateSExt(b.CreateTrunc(b.CreateLShr(op.read(4, kWord), row), b.getInt1Ty()), b.getInt32Ty());
    for (unsigned input = 1; input <= 3; ++input)
      term = b.CreateAnd(term, row >> (3 - input) & 1 ? op.read(input, kWord) : b.CreateNot(op.read(input, kWord)));
    result = b.CreateOr(result, term);
  }
  return result;
}

Value* highest_bit(Operation& op, Format format) {
  Builder& b = op.b;
  Value* value = op.read(1, format);
  if (format.is_signed()) value = b.CreateXor(value, b.CreateAShr(value, format.bits - 1));
  Value* zeros = b.CreateZExtOrTrunc(b.CreateBinaryIntrinsic(Intrinsic::ctlz, value, b.getFalse()), b.getInt32Ty());
  return b.CreateSelect(b.CreateIsNull(value), b.getInt32(~0U),
                        op.has("shiftamt") ? zeros : b.CreateSub(b.getInt32(format.bits - 1), zeros));
}

Value* wrapped_or_clamped(Operation& op, std::size_t index, bool wraps, Format format) {
  return wraps ? op.b.CreateAnd(low_byte(op, index, format), 31) : shift_count(op, index, format, 32);
}

}  // namespace

bool translate_bits(Operation& op) {
  if (!is_contained({"and", "or", "xor", "not", "cnot", "shl", "shr", "shf", "popc", "clz", "brev", "bfind", "bfe",
                     "bfi", "bmsk", "prmt", "lop3", "vshl", "vshr"},
                    op.name))
    return false;
  Builder& b = op.b;
  const Format format = op.format();
  if (format.is_real()) throw Refusal("it takes no floating-point type");
  Value* x = op.read(1, format);
  if (op.name == "and") return op.give(b.CreateAnd(x, op.read(2, format)));
  if (op.name == "or") return op.give(b.CreateOr(x, op.read(2, format)));
  if (op.name == "xor") return op.give(b.CreateXor(x, op.read(2, format)));
  if (op.name == "not") return op.give(b.CreateNot(x));
  if (op.name == "cnot") return op.give(b.CreateIsNull(x));
  if (op.name == "popc") return op.give(b.CreateUnaryIntrinsic(Intrinsic::ctpop, x));
  if (op.name == "clz") return op.give(b.CreateBinaryIntrinsic(Intrinsic::ctlz, x, b.getFalse()));
  if (op.name == "brev") return op.give(b.CreateUnaryIntrinsic(Intrinsic::bitreverse, x));
  if (op.name == "bfind") return op.give(highest_bit(op, format));
  if (op.name == "bfe") return op.give(extracted(op, format));
  if (op.name == "prmt") return op.give(permuted(op));
  if (op.name == "lop3") return op.give(looked_up(op));
  if (op.name == "bfi") {
    Value* position = low_byte(op, 3, format);
    Value* field = b.CreateShl(low_ones(b, low_byte(op, 4, format)), position);
    return op.give(
        b.CreateOr(b.CreateAnd(b.CreateShl(x, position), field), b.CreateAnd(op.read(2, format), b.CreateNot(field))));
  }
  if (op.name == "shl") return op.give(b.CreateShl(x, shift_count(op, 2, format, format.bits)));
  if (op.name == "shr")
    return op.give(b.CreateBinOp(format.is_signed() ? Instruction::AShr : Instruction::LShr, x,
                                 shift_count(op, 2, format, format.bits)));

  const bool wraps = op.one_of({"wrap", "clamp"}) == "wrap";
  if (op.name == "bmsk")
    return op.give(
        b.CreateShl(low_ones(b, wrapped_or_clamped(op, 2, wraps, kWord)), wrapped_or_clamped(op, 1, wraps, kWord)));
  if (op.name == "shf") {
    Value* count = wrapped_or_clamped(op, 3, wraps, kWord.twice());
    Value* moved = op.one_of({"l", "r"}) == "l" ? b.CreateLShr(b.CreateShl(both_words(op), count), 32)
                                                : b.CreateLShr(both_words(op), count);
    return op.give(b.CreateTrunc(moved, b.getInt32Ty()));
  }
  if (!op.has("u32") || !op.has("u32")) return false;
  Value* moved = b.CreateBinOp(op.name == "vshl" ? Instruction::Shl : Instruction::LShr, x,
                               wrapped_or_clamped(op, 2, wraps, format));
  return op.give(op.has("add") ? b.CreateAdd(moved, op.read(3, format)) : moved);
}

}  // namespace simcu::compiler::ptx
