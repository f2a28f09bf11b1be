// A guess at a source's kernels, so that one compilation can serve them all. The compiler has the last word.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace simcu::detail {

enum class KernelForm : char { Plain, Template, Overloaded };

/// The kernels that `source` spells out, by qualified name. It follows no macro, `#if` or `#include`.
std::map<std::string, KernelForm> scan_kernels(std::string_view source);

/// Whether `text` is a C++ identifier in ASCII.
bool is_identifier(std::string_view text);

}  // namespace simcu::detail
