#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace simcu::compiler {

/// The variables that the `__managed__` macro has annotated.
inline std::vector<llvm::GlobalVariable*> managed_variables(llvm::Module& module) {
  using namespace llvm;
  std::vector<GlobalVariable*> managed;
  const GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
  if (!annotations) return managed;
  for (const Use& use : annotations->getInitializer()->operands()) {
    const auto* entry = cast<Constant>(use.get());
    auto* variable = dyn_cast<GlobalVariable>(entry->getOperand(0)->stripPointerCasts());
    const auto* text = cast<GlobalVariable>(entry->getOperand(1)->stripPointerCasts());
    const auto* characters = dyn_cast<ConstantDataArray>(text->getInitializer());
    if (variable && characters && characters->getAsCString() == "simcu_managed") managed.push_back(variable);
  }
  return managed;
}

}  // namespace simcu::compiler
