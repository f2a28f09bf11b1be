#include "sim/checks/races.hpp"

#include "api/backend/text.hpp"
#include "sim/checks/stream_races.hpp"

namespace simcu::sim {

using detail::concat;

namespace {

bool has(const abi::Site& site, u32 flags) { return (site.flags & flags) == flags; }

/// Whether the two accesses are of kinds that are made to meet unordered.
bool may_meet(const abi::Site& a, const abi::Site& b, abi::Space space, bool same_block) {
  if (!same_block && (a.flags | b.flags) & abi::kBlockScope) return false;
  if (is_signal(a) && is_signal(b)) return true;
  // In global memory, a volatile read is also the usual way to look at a counter.
  return space == abi::Space::Global &&
         ((has(a, abi::kVolatile) && has(b, abi::kAtomic)) || (has(a, abi::kAtomic) && has(b, abi::kVolatile)));
}

const char* fix_for(const abi::Site& a, const abi::Site& b, bool same_block, bool same_warp) {
  if (!same_block && (a.flags | b.flags) & abi::kBlockScope)
    return "use the atomic without _block, since other blocks update it too";
  if (same_warp && (a.flags | b.flags) & abi::kVolatile) {
    return "put __syncwarp() between the two; lanes need not run in step, and volatile does not make them";
  }
  if (same_block)
    return "put __syncthreads() between the two, use atomics for both, or give each thread its own element";
  return "use atomics for both, give each block its own elements, or split the kernel; to hand data to another "
         "block, call __threadfence() before setting the flag";
}

}  // namespace

void judge_conflict(BlockChecks& checks, Span& span, const Access& access, Cell earlier) {
  const abi::Site& mine = checks.site(access.site);
  const bool same_block = span.space == abi::Space::Shared || checks.owns(earlier.epoch());
  // Contended atomics come this way all the time.
  if (earlier.is_atomic() && has(mine, abi::kAtomic) && !has(mine, abi::kBlockScope)) return;

  ExtentSet keep_alive;
  const std::optional<Extent> extent =
      same_block ? checks.launch->epochs : checks.launch->owner_of(earlier.epoch(), keep_alive);
  if (!extent || earlier.site() == Cell::kUnknownSite) return;
  const CheckedLaunch& launch = *extent->launch;
  const abi::Site& theirs = launch.kernel.site(earlier.site());
  if (may_meet(mine, theirs, span.space, same_block)) return;

  const u64 its_block = same_block ? checks.block.number() : extent->block_of(earlier.epoch());
  const bool same_launch = &launch == &checks.launch->launch;
  if (same_launch ? checks.follows_by_fence(access.thread, earlier, its_block)
                  : launch.published_to_device && checks.has_read_signals()) {
    return;
  }

  const bool shared = span.space == abi::Space::Shared;
  const FindingKey key{!same_launch ? FindingKind::StreamRace
                       : shared     ? FindingKind::SharedRace
                                    : FindingKind::GlobalRace,
                       &mine, &theirs};
  const bool counts = checks.findings().report(key, [&] {
    const std::string what = concat(action_of(mine), " and ", action_of(theirs), " of ",
                                    BlockChecks::describe(span, access.address, access.size));
    Report report{
        key.kind, "", {checks.mention(access), mention_of(launch, its_block, earlier)}, checks.context_of(&span), ""};
    if (same_launch) {
      report.summary = concat(what, ", by two ", same_block ? "threads" : "blocks", " that nothing orders");
      report.fix =
          fix_for(mine, theirs, same_block, same_block && earlier.thread() / kWarpSize == access.thread.warp());
    } else {
      report.summary = concat(what, ", in ", stream_name(checks.launch->launch), " and ", stream_name(launch),
                              ", which nothing orders");
      report.context.push_back(launch.mention());
      report.fix = kStreamRaceFix;
    }
    return report;
  });
  if (counts && !shared) ++static_cast<Region&>(span).races;
}

void split_word(Shadow& shadow, std::uintptr_t address) {
  const Cells& words = shadow.words();
  const Cells& bytes = shadow.bytes();
  const std::size_t word = shadow.word_of(address);
  for (;;) {
    Cell write = load_cell(words.write[word]);
    if (write.is_split()) return;
    if (write.is_marked() || !__atomic_compare_exchange_n(&words.write[word], &write.bits, write.bits | Cell::kMark,
                                                          false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
      continue;
    }
    // Only cells that change are stored, so that pages of zeros stay untouched.
    auto hand_down = [word](std::uint64_t* cells, Cell value) {
      for (std::size_t i = 4 * word; i < 4 * word + 4; ++i) {
        if (cells[i] != value.bits) cells[i] = value.bits;
      }
    };
    const Cell first = load_cell(words.read[word]);
    hand_down(bytes.write, write);
    hand_down(bytes.read, first);
    if (first.is_marked()) hand_down(bytes.second_read, load_cell(words.second_read[word]));
    __atomic_store_n(&words.write[word], Cell::kSplit, __ATOMIC_RELEASE);
    return;
  }
}

}  // namespace simcu::sim
