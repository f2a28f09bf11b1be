// The files and programs that a compilation uses.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "compiler/driver/options.hpp"

namespace simcu::compiler {

class Toolchain {
 public:
  /// `program` is argv[0].
  Toolchain(const char* program, const Options& options);
  Toolchain(const Toolchain&) = delete;
  Toolchain& operator=(const Toolchain&) = delete;
  ~Toolchain();

  /// A path under the target's install, which by default is the one that this program is in.
  [[nodiscard]] std::string own(const std::string& path) const { return target_prefix_ + '/' + path; }
  [[nodiscard]] std::string host_pass() const { return prefix_ + "/lib/simcu/host_pass.so"; }
  /// Throws CompileError, saying what to install, if it is missing.
  [[nodiscard]] static std::string clang();
  /// The root of a CUDA Toolkit that can assemble GPU code.
  [[nodiscard]] static std::optional<std::string> toolkit();
  /// A new path in a folder that goes when this object does.
  [[nodiscard]] std::string temporary(const std::string& suffix);

  /// Returns whether it succeeded. Its stderr goes to `log`, if that is given.
  [[nodiscard]] bool try_run(const Arguments& command, const std::optional<std::string>& log = std::nullopt) const;
  void run(const Arguments& command) const;

 private:
  std::string prefix_;
  std::string target_prefix_;
  std::string scratch_;
  std::atomic<int> temporaries_ = 0;
  bool verbose_;
};

/// As a shell would need it.
std::string shell_word(const std::string& argument);
/// Throws CompileError if the file cannot be read.
std::string contents_of(const std::string& path);

inline Arguments& operator+=(Arguments& command, const Arguments& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

}  // namespace simcu::compiler
