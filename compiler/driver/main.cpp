// simcu-nvcc: compiles and links CUDA C++ for simcu.
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include "compiler/driver/commands.hpp"
#include "compiler/driver/compile.hpp"
#include "compiler/driver/device_link.hpp"
#include "compiler/error.hpp"
#include "compiler/lower/images.hpp"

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
    Arguments join = {options.tool("ld"), "-r", "-o", output};
    tools.run(join += compile(options, tools, source, output));
  }
}

/// The linker's arguments, with the sources compiled.
Arguments compile_all(const Options& options, Toolchain& tools, const std::string& output) {
  Arguments inputs;
  for (const Options::Input& input : options.inputs)
    inputs += is_source(input) ? compile(options, tools, input, output) : Arguments{input.text};
  return inputs;
}

void link_device(const Options& options, Toolchain& tools) {
  const std::string output = options.output.empty() ? "a_dlink.o" : options.output;
  const Arguments objects = link_device_code(options, tools, compile_all(options, tools, output));
  if (objects.empty()) return write_section_object(options.target, "", "", output);
  Arguments join = {options.tool("ld"), "-r", "-o", output};
  tools.run(join += objects);
}

void archive(const Options& options, Toolchain& tools) {
  const std::string output = options.output.empty() ? "a.a" : options.output;
  Arguments command = {options.tool("ar"), "qcs", output};
  for (const Options::Input& input : options.inputs) {
    if (!is_source(input)) {
      if (input.text[0] != '-') command.push_back(input.text);
      continue;
    }
    Arguments join = {options.tool("ld"), "-r", "-o",
                      command.emplace_back(tools.temporary('-' + llvm::sys::path::stem(input.text).str() + ".o"))};
    tools.run(join += compile(options, tools, input, output));
  }
  std::ignore = llvm::sys::fs::remove(output);
  tools.run(command);
}

void link(const Options& options, Toolchain& tools) {
  const std::string output = options.output.empty() ? "a.out" : options.output;
  Arguments inputs = compile_all(options, tools, output);
  inputs += link_device_code(options, tools, inputs);
  Arguments command = {host_compiler(options), "-o", output};
  if (options.shared) command.emplace_back("-shared");
  // Clang's host code needs LLVM's OpenMP library, which serves GCC's code too if it comes first.
  if (options.uses_openmp()) command += {"-Wl,--push-state,--no-as-needed", "-l:libomp.so.5", "-Wl,--pop-state"};
  command += options.host;
  command += inputs;
  if (is_cmake_probe(options.inputs[0].text)) {
    // CMake learns from this command how to link with no help from simcu-nvcc.
    command += {"-L" + tools.own("lib/simcu-cuda/lib64"), "-lcudadevrt", "-lcudart_static"};
  } else {
    // On another machine the program finds the libraries beside itself.
    command += {"-L" + tools.own("lib"),
                "-lsimcu_cudart",
                "-lsimcu",
                "-lstdc++",
                "-lm",
                "-pthread",
                "-Xlinker",
                "-rpath",
                "-Xlinker",
                tools.own("lib") + ":$ORIGIN"};
  }
  if (!tools.try_run(command)) {
    for (const std::string& library : options.closed_libraries)
      llvm::errs() << "simcu-nvcc: note: NVIDIA's library " << library << " is not supported, and was left out\n";
    if (options.uses_openmp())
      llvm::errs() << "simcu-nvcc: note: OpenMP needs LLVM's library; on Debian or Ubuntu, install libomp-"
                   << LLVM_VERSION_MAJOR << "-dev\n";
    throw CompileError("");
  }
  if (options.run) tools.run({llvm::sys::path::is_absolute(output) ? output : "./" + output});
}

/// In the form in which CMake and others read it from nvcc.
void describe_toolkit(const Options& options, const Toolchain& tools) {
  const std::string top = tools.own("lib/simcu-cuda");
  llvm::errs() << "#$ TOP=" << top << "\n#$ PATH=" << top << "/bin\n#$ INCLUDES=\"-I" << top << "/include\"";
  const Arguments folders = cuda_include_folders(tools);
  for (const std::string& folder : folders) {
    if (llvm::StringRef(folder).ends_with("/cccl")) llvm::errs() << " \"-I" << folder << '"';
  }
  llvm::errs() << "\n#$ LIBRARIES=" << shell_word("-L" + top + "/lib64") << "\n#$ TARGET=-arch compute_"
               << options.main_architecture() << '\n';
}

void run(const char* program, const Arguments& arguments) {
  Arguments all = flags_in_variable("NVCC_PREPEND_FLAGS");
  all += arguments;
  const Options options = parse_options(all += flags_in_variable("NVCC_APPEND_FLAGS"));
  if (options.action == Options::Action::PrintHelp) {
    llvm::outs() << kHelp;
  } else if (options.action == Options::Action::PrintVersion) {
    llvm::outs()
        << "simcu-nvcc " SIMCU_VERSION ", on LLVM " LLVM_VERSION_STRING "\nCUDA Toolkit: "
        << Toolchain::toolkit().value_or("none")
        // Build systems look for these words.
        << "\nIt stands in for nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 13.0, V13.0.0\n";
  } else if (options.inputs.empty()) {
    throw CompileError("no input files; see --help");
  } else {
    refuse_to_overwrite_input(options);
    Toolchain tools(program, options);
    if (options.verbose) describe_toolkit(options, tools);
    switch (options.action) {
      case Options::Action::Link:
        return link(options, tools);
      case Options::Action::DeviceLink:
        return link_device(options, tools);
      case Options::Action::Archive:
        return archive(options, tools);
      default:
        return compile_each(options, tools);
    }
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
