#pragma once

#include <string>

namespace simcu::compiler {

/// The oldest PTX version that knows sm_90, so that the most drivers can compile it.
inline constexpr const char* kPtxFeature = "+ptx78";

struct PtxRequest {
  std::string bitcode;  ///< Clang's device IR.
  std::string libdevice;
  int architecture = 0;
  bool fuse_multiply_add = true;
};

void write_ptx(const PtxRequest& request, const std::string& ptx);

}  // namespace simcu::compiler
