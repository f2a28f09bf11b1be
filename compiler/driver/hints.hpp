#pragma once

#include <string>

namespace simcu::compiler {

/// Lines that name the unsupported features behind the errors in a compiler's `log`.
std::string explain_errors(const std::string& log);

}  // namespace simcu::compiler
