// The one file that includes LLVM's pass builder, which is slow to compile.
#include "compiler/lower/codegen.hpp"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

namespace simcu::compiler {

using namespace llvm;

namespace {

template <class Passes, class Unit>
void run_pipeline(Unit& unit, StringRef pipeline, TargetMachine* machine) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager call_graphs;
  ModuleAnalysisManager modules;
  PassBuilder builder(machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graphs, modules);
  Passes passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline)) throw CompileError(toString(std::move(error)));
  passes.run(unit, std::get<AnalysisManager<Unit>&>(std::tie(functions, modules)));
}

}  // namespace

Machine::Machine(const std::string& triple, const std::string& processor, const std::string& features,
                 bool fuse_multiply_add) {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
  });
  std::string error;
  const Target* target = TargetRegistry::lookupTarget(triple, error);
  if (!target) throw CompileError(error);
  TargetOptions options;
  options.UseInitArray = true;
  options.AllowFPOpFusion = fuse_multiply_add ? FPOpFusion::Fast : FPOpFusion::Strict;
  machine_.reset(target->createTargetMachine(triple, processor, features, options, Reloc::PIC_));
}

Machine::~Machine() = default;

void Machine::adopt(Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple().str());
  module.setDataLayout(machine_->createDataLayout());
}

void Machine::emit(Module& module, const std::string& path) const {
  std::error_code error;
  raw_fd_ostream out(path, error);
  if (error) throw CompileError("cannot write " + path + ": " + error.message());
  legacy::PassManager passes;
  const auto type = machine_->getTargetTriple().isNVPTX() ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile;
  if (machine_->addPassesToEmitFile(passes, out, nullptr, type)) throw CompileError("this LLVM cannot emit " + path);
  passes.run(module);
}

void Machine::optimise(Function& function, StringRef pipeline) const {
  run_pipeline<FunctionPassManager>(function, pipeline, machine_.get());
}

void run_passes(Module& module, StringRef pipeline, TargetMachine* machine) {
  run_pipeline<ModulePassManager>(module, pipeline, machine);
}

}  // namespace simcu::compiler
