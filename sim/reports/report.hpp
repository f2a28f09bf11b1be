// A finding in full, and its text.
#pragma once

#include <simcu/finding.hpp>
#include <string>
#include <vector>

#include "sim/platform/call_site.hpp"

namespace simcu::sim {

bool is_library_header(const std::string& file);

/// A place in the source, and what happened there.
struct Mention {
  std::string what;
  Stack stack;

  /// The innermost frame in the user's own code, else the innermost; null if there is none.
  [[nodiscard]] const SourceLocation* users_frame() const;
};

struct Report {
  FindingKind kind;
  std::string summary;
  std::vector<Mention> culprits;  ///< The accesses or calls at fault. They tell one finding from another.
  std::vector<Mention> context;
  std::string fix;
  bool is_library_idiom = false;  ///< Then it is dropped; see library_idioms.hpp.
};

std::string format(const Report& report, std::uint64_t seed, bool colour);

/// Such as "0x7f00".
std::string hex(std::uintptr_t value);

}  // namespace simcu::sim
