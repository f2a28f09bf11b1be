// The tables of sim/kernel_abi.hpp and api/backend/image.hpp, as IR constants.
#pragma once

#include "compiler/lower/images.hpp"
#include "compiler/lower/program.hpp"

namespace simcu::compiler {

enum class Image : char { Checked, Fast, Vector, WideVector };

/// The symbol of a kernel or a variable in one image.
std::string symbol_in(Image image, const std::string& name);

/// Returns the abi::Image. The program's module must hold both images by now; their symbols become internal.
llvm::Constant* build_tables(Program& program);
void build_module_image(llvm::Module& module, const ImageRequest& request, llvm::Constant* sim_image);

}  // namespace simcu::compiler
