// The checks of a memory access, in full.
#pragma once

#include "sim/memory/region.hpp"

namespace simcu::sim::abi {

inline bool is_tracked(const Origin* origin) { return origin->space <= Space::Shared; }

// Origins are const for compiled code alone.
inline Span& span_of(const Origin* origin) { return const_cast<Span&>(static_cast<const Span&>(*origin)); }

/// Returns the address at which to make the access.
[[gnu::noinline]] void* check_access(const Origin* origin, void* address, u32 site, u64 size);
/// Stores the low `size` bytes of `value`.
[[gnu::noinline]] void check_and_store(const Origin* origin, void* address, u32 site, u64 value, u64 size);

}  // namespace simcu::sim::abi
