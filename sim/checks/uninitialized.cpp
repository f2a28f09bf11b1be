#include "sim/checks/uninitialized.hpp"

#include <cstring>

#include "api/backend/text.hpp"
#include "sim/reports/library_idioms.hpp"

namespace simcu::sim {

using detail::concat;

namespace {

bool is_host_visible(const Span& span) {
  return span.space == abi::Space::Global && static_cast<const Region&>(span).host_visible();
}

/// The first unwritten byte, or 0.
std::uintptr_t first_unwritten(Span& span, const Access& access) {
  for (std::uintptr_t at = access.address; at < access.address + access.size; ++at) {
    if (!counts_as_written(span, at)) return at;
  }
  if (!is_host_visible(span)) return 0;
  // Word by word, since other workers read these bits meanwhile.
  split_at_words(access.address, access.size,
                 [&](std::uintptr_t at, unsigned size) { span.shadow.mark_written_in_word(at, size); });
  return 0;
}

bool is_partly_written(const Span& span, const Access& access) {
  for (std::uintptr_t at = access.address; at < access.address + access.size; ++at) {
    if (counts_as_written(span, at)) return true;
  }
  return false;
}

const char* fix_for(const Span& span) {
  return span.space == abi::Space::Shared
             ? "write each element before it is read; shared memory starts undefined"
             : "fill or copy into all of it before the launch; allocation does not clear memory";
}

void report(BlockChecks& checks, const Span& span, const FindingKey& key, const std::function<Report()>& build) {
  static const bool in_debugger = debugger_attached();
  if (span.space == abi::Space::Shared || in_debugger || checks.findings().has_seen(key)) {
    checks.findings().report(key, build);
  } else {
    checks.launch->checks.hold_back(key, static_cast<const Region&>(span), build, checks.launch->launch);
  }
}

}  // namespace

bool counts_as_written(const Span& span, std::uintptr_t address) {
  if (span.shadow.is_written(address, 1)) return true;
  if (!is_host_visible(span)) return false;
  if (static_cast<const Region&>(span).source == Source::Registered) return true;
  std::uint32_t word = 0;
  std::memcpy(&word, span.storage(address / 4 * 4), sizeof word);
  return word != kUnwrittenPattern;
}

void check_written(BlockChecks& checks, Span& span, const Access& access) {
  const abi::Site& site = checks.site(access.site);
  if (site.flags & abi::kValueUnused || first_unwritten(span, access) == 0) return;
  const bool partly = is_partly_written(span, access);
  // Such a read may be dropped as an idiom, so it must not stand for the site's other reads.
  const FindingKey key{FindingKind::Uninitialized, &site, partly ? &site : nullptr};
  const bool wanted = checks.findings().wanted(key.kind);
  // If another thread of the block writes it meanwhile, the fault is a race, and is found as one.
  if (wanted && !checks.findings().has_seen(key) && !checks.launch->checks.is_holding_back(key)) {
    checks.block.go_last(access.thread);
    if (first_unwritten(span, access) == 0) return;
  }
  for (std::uintptr_t at = access.address; at < access.address + access.size; ++at) {
    if (!is_host_visible(span) && !span.shadow.is_written(at, 1)) fill_with_pattern(span.storage(at), at, 1);
  }
  if (!wanted || checks.launch->hazards.any_at(access.address, access.size, false)) return;
  report(checks, span, key, [&] {
    const Mention read = checks.mention(access);
    return Report{key.kind,
                  concat(action_of(site), " of ", BlockChecks::describe(span, access.address, access.size),
                         ", which nothing wrote"),
                  {read},
                  checks.context_of(&span),
                  fix_for(span),
                  span.space == abi::Space::Shared ? reads_past_merged_keys(read) : partly && copies_by_words(read)};
  });
}

void report_unwritten_copy(BlockChecks& checks, Thread& thread, u32 site) {
  const BlockChecks::UnwrittenCopy& copy = checks.unwritten_copy(thread);
  const FindingKey key{FindingKind::Uninitialized, &checks.site(site)};
  if (!checks.findings().wanted(key.kind) || checks.launch->hazards.any_at(copy.address, 1, false)) return;
  report(checks, *copy.span, key, [&] {
    return Report{key.kind,
                  concat("read of a copy of memory that nothing wrote, such as ",
                         BlockChecks::describe(*copy.span, copy.address, 1)),
                  {thread.mention("read", site), thread.mention("copied", copy.site)},
                  checks.context_of(copy.span),
                  fix_for(*copy.span)};
  });
}

}  // namespace simcu::sim
