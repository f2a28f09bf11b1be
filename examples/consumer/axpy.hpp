#pragma once

#include <simcu/simcu.hpp>

/// Queues y += a * x on the arrays' stream.
void axpy(float a, const simcu::DeviceArray<float>& x, const simcu::DeviceArray<float>& y);
