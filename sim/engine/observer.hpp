// The engine's events, for the checks. Memory accesses do not come this way: checked code calls for them itself.
#pragma once

#include "sim/kernel_abi.hpp"

namespace simcu::sim {

class Block;
struct Thread;

class BlockObserver {
 public:
  virtual ~BlockObserver() = default;

  /// All live threads have reached a barrier.
  virtual void barrier() = 0;
  /// `lanes` of a warp have met in __syncwarp; `whole_warp` if no other lane is live.
  virtual void warp_sync(abi::u32 warp, abi::u32 lanes, bool whole_warp) = 0;
  virtual void fence(Thread& thread, abi::Scope scope) = 0;
  /// `thread` reaches, or leaves, a numbered barrier that only some warps take part in.
  virtual void arrive(Thread& thread, abi::u32 barrier) = 0;
  virtual void depart(Thread& thread, abi::u32 barrier) = 0;
  /// The block goes on from the grid's barrier.
  virtual void grid_barrier() = 0;

  // These are called on `thread`.
  virtual void barriers_differ(Thread& thread, const Thread& waiting) = 0;
  virtual void mask_omits_caller(Thread& thread, abi::u32 mask) = 0;
  virtual void lane_never_joined(Thread& thread, abi::u32 absent_thread, abi::u32 its_site) = 0;
};

class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;

  /// Gives `block` its observer. Any of the launch's workers may call it.
  virtual void begin_block(Block& block) = 0;
  /// All blocks have reached the grid's barrier, and none has left it.
  virtual void grid_barrier() = 0;
};

}  // namespace simcu::sim
