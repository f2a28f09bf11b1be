// The command lines for Clang and the host compiler.
#pragma once

#include "compiler/driver/toolchain.hpp"

namespace simcu::compiler {

/// The folders of headers that every compilation gets: simcu's own, then those of a Toolkit, for CUB and Thrust.
Arguments cuda_include_folders(const Toolchain& tools);
/// What both of Clang's passes over a CUDA file share.
Arguments cuda_command(const Options& options, const Toolchain& tools, int architecture);
Arguments host_command(const Options& options, const Toolchain& tools, Options::Language language);
/// `target` is the name that dependency files give the result.
Arguments dependency_flags(const Options& options, const std::string& target);
/// The compiler that -ccbin names, else g++ as for nvcc, else Clang.
std::string host_compiler(const Options& options);

}  // namespace simcu::compiler
