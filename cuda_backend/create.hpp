#pragma once

#include <memory>

#include "api/backend/backend.hpp"

namespace simcu::cuda {

/// Throws BackendUnavailable where there is no driver or no device. The result must never be destroyed.
std::unique_ptr<detail::Backend> create_backend();

}  // namespace simcu::cuda
