#include "compiler/gpu/ptx.hpp"

#include <llvm/IR/DebugInfo.h>

#include "compiler/lower/codegen.hpp"
#include "compiler/lower/marks.hpp"
#include "compiler/managed.hpp"

namespace simcu::compiler {

using namespace llvm;

void write_ptx(const PtxRequest& request, const std::string& ptx) {
  LLVMContext context;
  const std::unique_ptr<Module> module = read_device_code(request.bitcode, context);
  StripDebugInfo(*module);
  for (CallInst* each : calls_to(*module, kViewIndex)) replace(each, each->getArgOperand(0));
  for (GlobalVariable* variable : managed_variables(*module)) {
    module->getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(context, {ValueAsMetadata::get(variable), MDString::get(context, "managed"),
                                           ConstantAsMetadata::get(Builder(context).getInt32(1))}));
  }
  if (GlobalVariable* annotations = module->getNamedGlobal("llvm.global.annotations")) annotations->eraseFromParent();
  // The whole program is here, so only kernels need to be visible.
  SmallPtrSet<const Function*, 16> kernels;
  for (const MDNode* node : module->getOrInsertNamedMetadata("nvvm.annotations")->operands())
    kernels.insert(mdconst::dyn_extract_or_null<Function>(node->getOperand(0)));
  for (Function* function : definitions(*module)) {
    if (!kernels.contains(function)) function->setLinkage(GlobalValue::InternalLinkage);
  }
  link_library(*module, read_bitcode(request.libdevice, context, true));

  const Machine machine(module->getTargetTriple(), "sm_" + std::to_string(request.architecture), kPtxFeature,
                        request.fuse_multiply_add);
  machine.optimise(*module, "default<O3>");
  machine.emit(*module, ptx);
}

}  // namespace simcu::compiler
