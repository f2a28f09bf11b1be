// Separate compilation. An object keeps its device code as IR, and the device link makes one image of it all.
#pragma once

#include "compiler/driver/device_code.hpp"

namespace simcu::compiler {

/// Returns an object that holds `code` for `link_device_code`.
std::string keep_for_device_link(const Options& options, Toolchain& tools, const DeviceCode& code);

/// Returns the objects for the device code in `inputs`, a linker's arguments, that none of them has linked yet.
Arguments link_device_code(const Options& options, Toolchain& tools, const Arguments& inputs);

}  // namespace simcu::compiler
