#pragma once

#include <memory>

#include "api/backend/backend.hpp"

namespace simcu::sim {

/// `architecture` is what the program was built for, or 0. A process has at most one simulator.
std::unique_ptr<detail::Backend> create_backend(int architecture);

}  // namespace simcu::sim
