// Where host code made a call. Taking one is cheap; lines are looked up only for a report.
#pragma once

#include <cstdint>
#include <simcu/finding.hpp>
#include <vector>

namespace simcu::sim {

/// Innermost first.
using Stack = std::vector<SourceLocation>;

/// Equal stacks give the same pointer, which stays valid.
using CallSite = const std::vector<std::uintptr_t>*;

CallSite current_call_site();
/// Makes `caller` this thread's call site, as for a line of Python; null goes back to the native stack.
void name_call_site(const SourceLocation* caller);
/// Leaves out simcu's own libraries, and what is above `main`.
Stack stack_of(CallSite site);

}  // namespace simcu::sim
