#pragma once

#include <simcu/finding.hpp>
#include <vector>

namespace simcu::python {

/// Raises one FindingError for all of them.
[[noreturn]] void raise_findings(const std::vector<Finding>& findings);

}  // namespace simcu::python
