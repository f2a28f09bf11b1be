#include "compiler/driver/hints.hpp"

#include <llvm/Support/Regex.h>

namespace simcu::compiler {

std::string explain_errors(const std::string& log) {
  // Each pattern follows "error: " on one line. Compilers quote names in several ways.
  constexpr std::pair<const char*, const char*> kFeatures[] = {
      {"(tex[123]D|texCubemap|surf[123]D|[^a-zA-Z_](texture|surface)[^a-zA-Z_]|cuda[A-Za-z0-9]*(Texture|Surface|Array|"
       "Channel|Filter|AddressMode|ResourceType))",
       "textures, surfaces and CUDA arrays"},
      {"reference to __global__ function", "dynamic parallelism"},
      {"[^a-zA-Z_](cu(Init|Device|Ctx|Mem|Module|Launch|Stream|Event|Get)|CU(result|device|context|module|function))",
       "the driver API"},
      {"(cudaGraph[A-Z]|cuda[A-Za-z]*NodeParams)", "graphs that are built node by node; capture a stream instead"},
      {"cudaGraphics", "graphics interoperation"},
      {"[^a-zA-Z_](nvcuda|wmma)", "tensor-core instructions"},
      {"([cC]luster_?(dims|group|Dim)|this_cluster)", "thread block clusters"},
      {"__shfl(_up|_down|_xor)?[^a-zA-Z_]", "shuffles without a mask, which do not exist from sm_70 on"},
  };
  std::string hints;
  for (const auto& [pattern, feature] : kFeatures) {
    if (llvm::Regex(std::string("error: .*") + pattern, llvm::Regex::Newline).match(log))
      hints += std::string("simcu-nvcc: note: simcu does not support ") + feature + '\n';
  }
  return hints;
}

}  // namespace simcu::compiler
