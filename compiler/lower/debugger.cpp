// What a debugger needs in order to show a kernel's state.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>

#include "compiler/lower/program.hpp"

namespace simcu::compiler {

using namespace llvm;

namespace {

/// Declares a local of `function` that stands for the object at `address`.
void declare_alias(DIBuilder& debug, Builder& builder, Function& function, StringRef name, DIType* type,
                   Value* address) {
  DISubprogram* scope = function.getSubprogram();
  AllocaInst* holder = new_local(function, builder.getPtrTy(), Align(8));
  builder.CreateStore(builder.CreateAddrSpaceCast(address, builder.getPtrTy()), holder, true);
  debug.insertDeclare(holder, debug.createAutoVariable(scope, name, scope->getFile(), scope->getLine(), type),
                      debug.createExpression(ArrayRef<u64>{dwarf::DW_OP_deref}),
                      DILocation::get(function.getContext(), scope->getLine(), 0, scope), &*builder.GetInsertPoint());
}

DIType* dim_type(DIBuilder& debug) {
  DIType* number = debug.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata*> members;
  for (const char* name : {"x", "y", "z"}) {
    members.push_back(
        debug.createMemberType(nullptr, name, nullptr, 0, 32, 0, 32 * members.size(), DINode::FlagZero, number));
  }
  return debug.createStructType(nullptr, "uint3", nullptr, 0, 96, 0, DINode::FlagZero, nullptr,
                                debug.getOrCreateArray(members));
}

void collect_globals(Value* value, SetVector<GlobalVariable*>& globals) {
  if (auto* global = dyn_cast<GlobalVariable>(value)) {
    globals.insert(global);
  } else if (auto* expression = dyn_cast<ConstantExpr>(value)) {
    for (Value* operand : expression->operand_values()) collect_globals(operand, globals);
  }
}

bool has_local_named(Function& function, StringRef name) {
  return any_of(instructions(function), [name](const Instruction& instruction) {
    return any_of(filterDbgVars(instruction.getDbgRecordRange()),
                  [name](const DbgVariableRecord& record) { return record.getVariable()->getName() == name; });
  });
}

// The optimiser's records for a variable say where its value is only while the code needs it.
void give_home(DIBuilder& debug, Function& function, const std::vector<DbgVariableRecord*>& records) {
  DILocalVariable* variable = records[0]->getVariable();
  const std::optional<u64> bits = variable->getSizeInBits();
  if (!bits || any_of(records, [](DbgVariableRecord* record) { return record->isDbgDeclare(); })) return;
  Builder builder(function.getContext());
  const u64 size = (*bits + 7) / 8;
  AllocaInst* home = new_local(function, ArrayType::get(builder.getInt8Ty(), size), Align(8));
  debug.insertDeclare(home, variable, debug.createExpression(), records[0]->getDebugLoc().get(), home->getNextNode());
  for (DbgVariableRecord* record : records) {
    const DIExpression& expression = *record->getExpression();
    const auto fragment = expression.getFragmentInfo();
    Value* value = record->isKillLocation() || record->hasArgList() ? nullptr : record->getValue(0);
    const u64 offset = fragment ? fragment->OffsetInBits / 8 : 0;
    if (value && expression.getNumElements() == (fragment ? 3 : 0) &&
        offset + function.getParent()->getDataLayout().getTypeStoreSize(value->getType()) <= size) {
      builder.SetInsertPoint(record->getMarker()->MarkedInstr);
      builder.SetCurrentDebugLocation({});
      builder.CreateAlignedStore(value, builder.CreateConstGEP1_64(builder.getInt8Ty(), home, offset), Align(1), true);
    }
    record->eraseFromParent();
  }
}

}  // namespace

void declare_for_debugger(Program& program) {
  DIBuilder debug(program.module);
  DIType* dim = dim_type(debug);
  for (Function* function : definitions(program.module)) {
    if (!function->getSubprogram()) continue;
    SetVector<GlobalVariable*> globals;
    for (Instruction& instruction : instructions(*function)) {
      for (Value* operand : instruction.operand_values()) collect_globals(operand, globals);
    }
    Builder builder(function->getContext());
    move_to_entry(builder, *function);
    u32 which = 0;
    for (const char* name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
      declare_alias(debug, builder, *function, name, dim,
                    call(builder, "fixed_builtin_address", builder.getPtrTy(), {builder.getInt32(which++)}));
    }
    for (GlobalVariable* global : globals) {
      SmallVector<DIGlobalVariableExpression*, 1> descriptions;
      global->getDebugInfo(descriptions);
      const DIGlobalVariable* described = descriptions.empty() ? nullptr : descriptions[0]->getVariable();
      if (described && !described->getName().empty() && !has_local_named(*function, described->getName())) {
        declare_alias(debug, builder, *function, described->getName(), described->getType(), global);
      }
    }
  }
  // The aliases replace these, whose places are in the GPU's address spaces.
  for (DICompileUnit* unit : program.module.debug_compile_units())
    unit->replaceGlobalVariables(MDTuple::get(unit->getContext(), {}));
}

void keep_variables_for_debugger(Function& function) {
  MapVector<std::pair<const DILocalVariable*, const DILocation*>, std::vector<DbgVariableRecord*>> records;
  for (Instruction& instruction : instructions(function)) {
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      records[{record.getVariable(), record.getDebugLoc().getInlinedAt()}].push_back(&record);
    }
  }
  DIBuilder debug(*function.getParent());
  for (const auto& [variable, its_records] : records) give_home(debug, function, its_records);
}

}  // namespace simcu::compiler
