#include "compiler/lower/program.hpp"

namespace simcu::compiler {

using namespace llvm;

namespace {

Value* saturating_conversion(Builder& builder, CastInst& conversion) {
  Value* value = conversion.getOperand(0);
  Type* target = conversion.getType();
  // Narrower targets saturate to 32 bits, and then lose the high ones.
  const unsigned width = std::max(target->getScalarSizeInBits(), 32U);
  Type* wide = target->getWithNewBitWidth(width);
  const auto id = isa<FPToSIInst>(conversion) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
  Value* result = builder.CreateIntrinsic(id, {wide, value->getType()}, {value});
  if (width > 32 || value->getType()->getScalarType()->isDoubleTy()) {
    result = builder.CreateSelect(builder.CreateFCmpUNO(value, value),
                                  ConstantInt::get(wide, APInt::getSignMask(width)), result);
  }
  return builder.CreateTrunc(result, target);
}

// A GPU does not trap. Its result for a zero divisor is unspecified, and usually all ones.
Value* safe_division(Builder& builder, BinaryOperator& division) {
  Value* dividend = division.getOperand(0);
  Value* divisor = division.getOperand(1);
  Type* type = division.getType();
  Value* by_zero = builder.CreateIsNull(divisor);
  Value* would_trap = by_zero;
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
    Value* lowest = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
    would_trap =
        builder.CreateOr(by_zero, builder.CreateAnd(builder.CreateICmpEQ(dividend, lowest),
                                                    builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
  }
  Value* result = builder.CreateBinOp(division.getOpcode(), dividend,
                                      builder.CreateSelect(would_trap, ConstantInt::get(type, 1), divisor));
  return builder.CreateSelect(by_zero, Constant::getAllOnesValue(type), result);
}

Value* clamped_shift(Builder& builder, BinaryOperator& shift) {
  Type* type = shift.getType();
  Value* widest = ConstantInt::get(type, type->getScalarSizeInBits() - 1);
  Value* too_wide = builder.CreateICmpUGT(shift.getOperand(1), widest);
  if (shift.getOpcode() == Instruction::AShr) {
    return builder.CreateAShr(shift.getOperand(0), builder.CreateSelect(too_wide, widest, shift.getOperand(1)));
  }
  return builder.CreateSelect(too_wide, Constant::getNullValue(type),
                              builder.CreateBinOp(shift.getOpcode(), shift.getOperand(0), shift.getOperand(1)));
}

bool is_harmless_constant(const BinaryOperator& operation) {
  const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1));
  if (!constant) return false;
  return operation.isShift() ? constant->getValue().ult(constant->getBitWidth())
                             : !constant->isZero() && !constant->isMinusOne();
}

BinaryOperator* fusable_product(Value* value) {
  auto* product = dyn_cast<BinaryOperator>(value);
  return product && product->getOpcode() == Instruction::FMul && product->hasAllowContract() ? product : nullptr;
}

}  // namespace

void use_gpu_arithmetic(Function& function) {
  for (Instruction* instruction : all_in(function)) {
    Builder builder(instruction);
    if (isa<FPToSIInst, FPToUIInst>(instruction)) {
      replace(instruction, saturating_conversion(builder, *cast<CastInst>(instruction)));
    } else if (instruction->isIntDivRem() || instruction->isShift()) {
      auto& operation = *cast<BinaryOperator>(instruction);
      if (is_harmless_constant(operation)) continue;
      replace(instruction, operation.isShift() ? clamped_shift(builder, operation) : safe_division(builder, operation));
    }
  }
}

void fuse_multiply_adds(Function& function) {
  for (BinaryOperator* sum : all_in<BinaryOperator>(function)) {
    const bool subtracts = sum->getOpcode() == Instruction::FSub;
    if ((!subtracts && sum->getOpcode() != Instruction::FAdd) || !sum->hasAllowContract()) continue;
    // The host's half-precision fma rounds twice.
    if (sum->getType()->getScalarSizeInBits() < 32) continue;
    const unsigned side = fusable_product(sum->getOperand(0)) ? 0 : 1;
    const BinaryOperator* product = fusable_product(sum->getOperand(side));
    if (!product) continue;
    Builder builder(sum);
    Value* factor = product->getOperand(0);
    Value* addend = sum->getOperand(1 - side);
    if (subtracts) {
      Value*& negated = side == 0 ? addend : factor;
      negated = builder.CreateFNeg(negated);
    }
    replace(sum, builder.CreateIntrinsic(Intrinsic::fma, {sum->getType()}, {factor, product->getOperand(1), addend}));
  }
  for (Instruction& instruction : instructions(function)) {
    if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
  }
}

}  // namespace simcu::compiler
