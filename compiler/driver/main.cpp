// simcu-nvcc: compiles and links CUDA C++ for simcu.
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include "compiler/driver/compile.hpp"
#include "compiler/error.hpp"

namespace simcu::compiler {
namespace {

bool is_source(const Options::Input& input) { return input.language != Options::Language::Other; }

void refuse_to_overwrite_input(const Options& options) {
  for (const Options::Input& input : options.inputs) {
    if (llvm::sys::fs::equivalent(input.text, options.output))
      throw CompileError("the output '" + options.output + "' is also an input");
  }
}

void compile_each(const Options& options, Toolchain& tools) {
  const auto sources = llvm::count_if(options.inputs, is_source);
  if (sources == 0) throw CompileError("no source file to compile");
  if (sources > 1 && !options.output.empty())
    throw CompileError("-o names one output, but there are " + std::to_string(sources) + " source files");
  for (const Options::Input& source : llvm::make_filter_range(options.inputs, is_source)) {
    if (options.action != Options::Action::Compile) {
      preprocess(options, tools, source);
      continue;
    }
    const std::string output =
        options.output.empty() ? llvm::sys::path::stem(source.text).str() + ".o" : options.output;
    Arguments join = {"ld", "-r", "-o", output};
    tools.run(join += compile(options, tools, source, output));
  }
}

void link(const Options& options, Toolchain& tools) {
  const std::string output = options.output.empty() ? "a.out" : options.output;
  Arguments command = {host_compiler(options), "-o", output};
  if (options.host_compiler.empty()) command.emplace_back("-Wno-unused-command-line-argument");
  if (options.shared) command.emplace_back("-shared");
  command += options.host;
  for (const Options::Input& input : options.inputs)
    command += is_source(input) ? compile(options, tools, input, output) : Arguments{input.text};
  // On another machine the program finds the libraries beside itself.
  tools.run(command += {"-L" + tools.own("lib"), "-lsimcu_cudart", "-lsimcu", "-lstdc++", "-lm", "-pthread", "-Xlinker",
                        "-rpath", "-Xlinker", tools.own("lib") + ":$ORIGIN"});
}

void run(const char* program, const Arguments& arguments) {
  const Options options = parse_options(arguments);
  if (options.action == Options::Action::PrintHelp) {
    llvm::outs() << kHelp;
  } else if (options.action == Options::Action::PrintVersion) {
    llvm::outs() << "simcu-nvcc " SIMCU_VERSION ", on LLVM " LLVM_VERSION_STRING "\nCUDA Toolkit: "
                 << Toolchain::toolkit().value_or("none") << '\n';
  } else if (options.inputs.empty()) {
    throw CompileError("no input files; see --help");
  } else {
    refuse_to_overwrite_input(options);
    Toolchain tools(program, options.verbose);
    options.action == Options::Action::Link ? link(options, tools) : compile_each(options, tools);
  }
}

}  // namespace
}  // namespace simcu::compiler

int main(int argc, char** argv) {
  try {
    simcu::compiler::run(argv[0], {argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    if (*error.what()) llvm::errs() << "simcu-nvcc: error: " << error.what() << '\n';
    return 1;
  }
}
