// uninitialized: a kernel reads global or shared memory that nothing wrote.
#pragma once

#include "sim/checks/block_checks.hpp"

namespace simcu::sim {

/// For a scalar read. It may let other threads run first.
void check_written(BlockChecks& checks, Span& span, const Access& access);

/// Whether a byte counts as written. The host writes pinned and managed memory unseen.
bool counts_as_written(const Span& span, std::uintptr_t address);

/// A scalar read of a local that holds a copy of unwritten memory.
void report_unwritten_copy(BlockChecks& checks, Thread& thread, u32 site);

}  // namespace simcu::sim
