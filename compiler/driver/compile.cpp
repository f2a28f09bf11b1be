// One source file's way through Clang, the lowering and the CUDA Toolkit.
#include "compiler/driver/compile.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <fstream>
#include <future>
#include <map>

#include "compiler/error.hpp"
#include "compiler/gpu/ptx.hpp"
#include "compiler/lower/images.hpp"

namespace simcu::compiler {
namespace {

using Language = Options::Language;

// CUDA 13 assembles for nothing older. Older GPUs get PTX.
constexpr int kOldestCubin = 75;

std::string contents_of(const std::string& path) {
  const auto contents = llvm::MemoryBuffer::getFile(path);
  if (!contents) throw CompileError("cannot read '" + path + "': " + contents.getError().message());
  return (*contents)->getBuffer().str();
}

Arguments search_paths(const Options& options, const Toolchain& tools) {
  // Our CUDA headers come before any Toolkit's that the user names.
  Arguments flags = {"-I" + tools.own("include/simcu-cuda")};
  flags += options.preprocessor;
  // Naming the system's own folder would move it ahead of the C++ library's.
  if (tools.own("include") != "/usr/include") flags += {"-isystem", tools.own("include")};
  return flags;
}

Arguments host_code_flags(const Options& options, bool is_clang) {
  // Reports name host lines too, so there is always a line table, and no call loses its frame.
  Arguments flags = {"-O" + options.optimisation, "-gdwarf-4", options.host_debug ? "-g" : "-g1",
                     "-fno-optimize-sibling-calls", "-fPIC"};
  // Without this, Clang's line tables name no functions.
  if (is_clang && !options.host_debug) flags.emplace_back("-fdebug-info-for-profiling");
  return flags += options.host;
}

Arguments dependency_flags(const Options& options, const std::string& target) {
  Arguments flags = options.dependencies;
  if (flags.empty()) return flags;
  if (!llvm::is_contained(flags, "-MT")) flags += {"-MQ", target};
  if (!llvm::is_contained(flags, "-MF") && options.action != Options::Action::ListDependencies) {
    llvm::SmallString<128> file(target);
    llvm::sys::path::replace_extension(file, "d");
    flags += {"-MF", std::string(file)};
  }
  return flags;
}

Arguments cuda_command(const Options& options, const Toolchain& tools, int architecture) {
  Arguments list;
  for (const int each : options.compiled_architectures()) list.push_back(std::to_string(10 * each));
  Arguments command = {Toolchain::clang(), "-x", "cuda", "-std=" + options.standard, "-nocudainc", "-nocudalib",
                       "--cuda-path=" + tools.own("lib/simcu"), "--cuda-gpu-arch=sm_" + std::to_string(architecture),
                       // Without a version, Clang emits the launch calls of CUDA 9.1.
                       "-Xclang", "-target-sdk-version=12.0",
                       // Mangles templates as g++ does.
                       "-fclang-abi-compat=17", "-D__SIMCU__", "-D__CUDACC__", "-D__CUDACC_EXTENDED_LAMBDA__",
                       "-D__CUDA_ARCH_LIST__=" + llvm::join(list, ","),
                       // nvcc only warns of these.
                       "-Wno-c++11-narrowing", "-Wno-register", "-Wno-unknown-warning-option", "-include",
                       tools.own("include/simcu-cuda/simcu_cuda/prelude.h")};
  if (options.fast_math) command.emplace_back("-fgpu-approx-transcendentals");
  if (llvm::errs().is_displayed()) command.emplace_back("-fcolor-diagnostics");
  return command += search_paths(options, tools);
}

Arguments host_command(const Options& options, const Toolchain& tools, Language language) {
  Arguments command;
  if (language == Language::Cuda) {
    command = cuda_command(options, tools, options.main_architecture());
    command.emplace_back("--cuda-host-only");
  } else {
    command = {host_compiler(options), "-x", language == Language::C ? "c" : "c++"};
    if (language == Language::Cxx) command.push_back("-std=" + options.standard);
    command += search_paths(options, tools);
  }
  return command += host_code_flags(options, language == Language::Cuda || options.host_compiler.empty());
}

class CudaCompilation {
 public:
  CudaCompilation(const Options& options, Toolchain& tools, const std::string& source, const std::string& target)
      : options_(options), tools_(tools), source_(source), target_(target), id_(unique_id()) {
    if (options.backends != Options::Backends::Sim) toolkit_ = Toolchain::toolkit();
    if (!toolkit_ && (options.backends == Options::Backends::Cuda || options.backends == Options::Backends::All)) {
      throw CompileError(
          "GPU code needs the CUDA Toolkit's ptxas, fatbinary and libdevice; set CUDA_HOME, or use --backends=sim");
    }
  }

  Arguments run() {
    Arguments objects = {tools_.temporary(".o"), tools_.temporary(".o")};
    const std::string host_log = tools_.temporary(".log");
    auto host = std::async(std::launch::async, [&, object = objects[0]] { return compile_host(object, host_log); });
    // Both passes see most mistakes, so the device's are shown only if the host has none.
    auto finish_host = [&] {
      const bool succeeded = host.get();
      llvm::errs() << contents_of(host_log);
      if (!succeeded) throw CompileError("");
    };
    const std::string device_log = tools_.temporary(".log");
    const std::optional<std::string> bitcode = compile_device(options_.main_architecture(), device_log);
    if (!bitcode) {
      finish_host();
      llvm::errs() << contents_of(device_log);
      throw CompileError("");
    }
    std::future<std::string> gpu;
    if (toolkit_) gpu = std::async(std::launch::async, [&] { return compile_gpu_image(*bitcode); });
    write_images({source_, symbol("image"), options_.main_architecture(),
                  options_.backends == Options::Backends::Cuda ? std::nullopt : bitcode, tools_.own("lib/simcu"),
                  options_.kernels_for_debugger(), toolkit_ ? symbol("fatbin") : ""},
                 objects[1]);
    finish_host();
    add_device_dependencies();
    if (toolkit_) objects.push_back(gpu.get());
    return objects;
  }

 private:
  /// The same for the same compilation, and different for any two in one program.
  [[nodiscard]] std::string unique_id() const {
    llvm::SmallString<256> folder;
    std::ignore = llvm::sys::fs::current_path(folder);
    Arguments parts = {std::string(folder), source_, target_, contents_of(source_)};
    return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(parts += options_.preprocessor, "\n")));
  }

  [[nodiscard]] std::string symbol(const char* what) const { return std::string("simcu_") + what + '_' + id_; }

  bool compile_host(const std::string& object, const std::string& log) {
    const std::string name_file = tools_.temporary(".name");
    std::ofstream(name_file) << symbol("image");
    Arguments command = host_command(options_, tools_, Language::Cuda);
    command += dependency_flags(options_, target_);
    command += {"-cuid=" + id_, "-Xclang", "-fcuda-include-gpubinary",
                "-Xclang",      name_file, "-fpass-plugin=" + tools_.own("lib/simcu/host_pass.so"),
                "-c",           source_,   "-o",
                object};
    return tools_.try_run(command, log);
  }

  std::optional<std::string> compile_device(int architecture, const std::optional<std::string>& log) {
    std::string bitcode = tools_.temporary(".bc");
    Arguments command = cuda_command(options_, tools_, architecture);
    // The IR is as for -O2, but with no pass run: the checks go in before anything is optimised away.
    command += {"--cuda-device-only",
                std::string("--cuda-feature=") + kPtxFeature,
                "-cuid=" + id_,
                "-w",
                "-O2",
                "-Xclang",
                "-disable-llvm-passes",
                "-fno-strict-aliasing",
                "-fno-discard-value-names",
                options_.fuse_multiply_add ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off",
                options_.kernels_for_debugger() ? "-g" : "-gline-tables-only",
                "--cuda-noopt-device-debug",
                "-emit-llvm",
                "-c",
                source_,
                "-o",
                bitcode};
    if (architecture == options_.main_architecture() && !options_.dependencies.empty()) {
      // The last -MF counts.
      command += dependency_flags(options_, target_);
      command += {"-MF", device_rule_};
    }
    if (!tools_.try_run(command, log)) return std::nullopt;
    return bitcode;
  }

  /// The host pass does not see a header that is included under `#ifdef __CUDA_ARCH__`.
  void add_device_dependencies() const {
    const Arguments flags = dependency_flags(options_, target_);
    const auto option = std::find(flags.rbegin(), flags.rend(), "-MF");
    if (option == flags.rend() || !llvm::sys::fs::is_regular_file(*option.base())) return;
    const std::string rule = contents_of(device_rule_);
    if (rule != contents_of(*option.base())) std::ofstream(*option.base(), std::ios::app) << rule;
  }

  /// Returns an object that holds a cubin for each architecture, and PTX for newer GPUs.
  std::string compile_gpu_image(const std::string& main_bitcode) {
    const std::string& toolkit = toolkit_.value();  // NOLINT(bugprone-unchecked-optional-access): the caller checks
    const std::string fatbin = tools_.temporary(".fatbin");
    Arguments pack = {toolkit + "/bin/fatbinary", "-64", "--compress=false", "--create=" + fatbin};
    std::map<int, std::string> ptx;
    for (const int architecture : options_.compiled_architectures()) {
      const auto bitcode =
          architecture == options_.main_architecture() ? main_bitcode : compile_device(architecture, std::nullopt);
      if (!bitcode) throw CompileError("");
      ptx[architecture] = tools_.temporary(".ptx");
      write_ptx({*bitcode, toolkit + "/nvvm/libdevice/libdevice.10.bc", architecture, options_.fuse_multiply_add},
                ptx[architecture]);
      pack.push_back("--image3=kind=ptx,sm=" + std::to_string(architecture) + ",file=" + ptx[architecture]);
    }
    for (const int architecture : options_.architectures) {
      if (architecture < kOldestCubin) continue;
      const std::string cubin = tools_.temporary(".cubin");
      const std::string log = tools_.temporary(".log");
      if (!tools_.try_run({toolkit + "/bin/ptxas", "-m64", "-arch=sm_" + std::to_string(architecture),
                           options_.fuse_multiply_add ? "--fmad=true" : "--fmad=false",
                           std::prev(ptx.upper_bound(architecture))->second, "-o", cubin},
                          log)) {
        throw CompileError("ptxas refused the GPU code of " + source_ + ":\n" + contents_of(log));
      }
      pack.push_back("--image3=kind=elf,sm=" + std::to_string(architecture) + ",file=" + cubin);
    }
    tools_.run(pack);
    std::string object = tools_.temporary(".o");
    write_fatbin_object(fatbin, symbol("fatbin"), object);
    return object;
  }

  const Options& options_;
  Toolchain& tools_;
  const std::string& source_;
  const std::string& target_;
  const std::string id_;
  const std::string device_rule_ = tools_.temporary(".d");
  std::optional<std::string> toolkit_;
};

}  // namespace

std::string host_compiler(const Options& options) {
  if (options.host_compiler.empty()) return Toolchain::clang();
  return llvm::sys::fs::is_directory(options.host_compiler) ? options.host_compiler + "/g++" : options.host_compiler;
}

Arguments compile(const Options& options, Toolchain& tools, const Options::Input& source, const std::string& target) {
  if (source.language == Language::Cuda) return CudaCompilation(options, tools, source.text, target).run();
  const std::string object = tools.temporary(".o");
  Arguments command = host_command(options, tools, source.language);
  command += dependency_flags(options, target);
  tools.run(command += {"-c", source.text, "-o", object});
  return {object};
}

void preprocess(const Options& options, Toolchain& tools, const Options::Input& source) {
  Arguments command = host_command(options, tools, source.language);
  command += options.dependencies;
  if (options.action == Options::Action::Preprocess) command.emplace_back("-E");
  if (!options.output.empty()) command += {"-o", options.output};
  tools.run(command += {source.text});
}

}  // namespace simcu::compiler
