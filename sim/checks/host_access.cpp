#include "sim/checks/host_access.hpp"

#include <cstring>

#include "api/backend/text.hpp"
#include "sim/checks/stream_races.hpp"

namespace simcu::sim {

using detail::concat;

namespace {

// Each costs two signals, and a correct program may go on using its own part of a page.
constexpr int kMostStepsBetweenWaits = 1024;
constexpr int kMostDownloadsInPage = 64;

constexpr const char* kWaitFirst =
    "wait for the stream, or for an event recorded after that work, before the host uses the memory";

struct Range {
  std::uintptr_t start;
  std::uintptr_t end;
};

std::uintptr_t page_of(std::uintptr_t address) { return address / page_size() * page_size(); }

/// The pages on which the region has no bytes but the footprint's. It may be empty.
Range whole_pages(const Footprint& footprint) {
  const Region& region = *footprint.region;
  if (region.source == Source::Registered || (footprint.rows > 1 && footprint.pitch != footprint.width)) return {0, 0};
  const std::uintptr_t end = footprint.end();
  const Range pages{round_up(footprint.start, page_size()),
                    end == region.base + region.size ? round_up(end, page_size()) : page_of(end)};
  return pages.start < pages.end ? pages : Range{0, 0};
}

bool is_waited_for(const Work& work) { return work.waited_before != Work::kNever; }

}  // namespace

HostGuard::HostGuard(Checks& checks, Scheduler& scheduler) : checks_(checks), scheduler_(scheduler) {
  handle_memory_faults(*this);
}

bool HostGuard::watch(const std::shared_ptr<Work>& work) {
  bool visible = false;
  auto claim = [&](const std::shared_ptr<Region>& region, const Footprint* footprint) {
    if (!region || !region->host_visible() || !region->is_live()) return;
    visible = true;
    add(region, {work, footprint});
  };
  for (const Footprint& footprint : work->footprints) claim(footprint.region, &footprint);
  if (work->kind != Work::Kind::Kernel) return visible;

  const auto& launch = static_cast<const Launch&>(*work);
  for (std::size_t at = 0; at + sizeof(void*) <= launch.parameters.size(); at += sizeof(void*)) {
    std::uintptr_t word = 0;
    std::memcpy(&word, launch.parameters.data() + at, sizeof word);
    claim(checks_.heap.find(word), nullptr);
  }
  for (const std::shared_ptr<Region>& variable : launch.module->variables) claim(variable, nullptr);
  return visible;
}

void HostGuard::add(const std::shared_ptr<Region>& region, Claim claim) {
  keep_fault_handler_first();
  const std::lock_guard lock(mutex_);
  Guarded& guarded = guarded_[region.get()];
  guarded.region = region;
  // A kernel's claim stands for the earlier ones of its stream, and a repeated copy for the one before.
  auto& claims = guarded.claims;
  const auto same = std::find_if(claims.begin(), claims.end(), [&](const Claim& other) {
    if (other.work->point.stream != claim.work->point.stream || !other.footprint != !claim.footprint) return false;
    return !claim.footprint || (other.work->finished && other.footprint->start == claim.footprint->start &&
                                other.footprint->end() == claim.footprint->end() && other.writes() == claim.writes());
  });
  if (same != claims.end()) claims.erase(same);
  protect(guarded, claims.emplace_back(std::move(claim)));
  if (claims.back().writes()) return;
  for (const Claim& stricter : claims) {
    if (stricter.writes()) protect(guarded, stricter);
  }
}

bool HostGuard::follows_host_function(const Work& work) const {
  return std::any_of(running_host_functions_.begin(), running_host_functions_.end(),
                     [&](const Work* function) { return function->precedes(work); });
}

bool HostGuard::downloads_fill_page(const Guarded& guarded, std::uintptr_t page) const {
  const std::uintptr_t end = std::min(page + page_size(), guarded.region->base + guarded.region->size);
  for (int count = 0; page < end && count < kMostDownloadsInPage; ++count) {
    const auto next = std::find_if(guarded.claims.begin(), guarded.claims.end(), [&](const Claim& claim) {
      const Footprint* part = claim.footprint;
      return part && part->writes && part->rows == 1 && part->first_in(page, 1) && !follows_host_function(*claim.work);
    });
    if (next == guarded.claims.end()) return false;
    page = next->footprint->end();
  }
  return page >= end;
}

void HostGuard::protect(const Guarded& guarded, const Claim& claim) const {
  if (follows_host_function(*claim.work)) return;
  const Arena& arena = checks_.heap.arena();
  if (!claim.footprint) return arena.allow(guarded.region->base, guarded.region->size, HostAccess::None);
  const Range pages = whole_pages(*claim.footprint);
  if (pages.start != pages.end)
    arena.allow(pages.start, pages.end - pages.start, claim.writes() ? HostAccess::None : HostAccess::Read);
  if (!claim.writes()) return;
  for (const std::uintptr_t edge : {claim.footprint->start, claim.footprint->end() - 1}) {
    const bool done = edge >= pages.start && edge < pages.end;
    if (!done && downloads_fill_page(guarded, page_of(edge))) arena.allow(edge, 1, HostAccess::None);
  }
}

void HostGuard::protect_again(const Guarded& guarded) const {
  const Region& region = *guarded.region;
  if (!region.is_live()) return;
  checks_.heap.arena().allow(region.base, region.size, HostAccess::Full);
  for (const bool writes : {false, true}) {
    for (const Claim& claim : guarded.claims) {
      if (claim.writes() == writes) protect(guarded, claim);
    }
  }
}

void HostGuard::update() {
  const std::lock_guard lock(mutex_);
  for (const auto& [start, size] : opened_) checks_.heap.arena().allow(start, size, HostAccess::None);
  opened_.clear();
  steps_since_wait_ = 0;
  for (auto at = guarded_.begin(); at != guarded_.end();) {
    auto& claims = at->second.claims;
    const auto kept =
        std::remove_if(claims.begin(), claims.end(), [](const Claim& claim) { return is_waited_for(*claim.work); });
    if (kept != claims.end()) {
      claims.erase(kept, claims.end());
      protect_again(at->second);
    }
    at = claims.empty() ? guarded_.erase(at) : std::next(at);
  }
}

void HostGuard::expect_host_function() {
  const std::lock_guard lock(mutex_);
  ++pending_host_functions_;
}

void HostGuard::enter_host_function(const Work& work) {
  const std::lock_guard lock(mutex_);
  running_host_functions_.push_back(&work);
  for (const auto& [region, guarded] : guarded_) protect_again(guarded);
}

void HostGuard::leave_host_function(const Work& work) {
  const std::lock_guard lock(mutex_);
  --pending_host_functions_;
  running_host_functions_.erase(std::find(running_host_functions_.begin(), running_host_functions_.end(), &work));
  for (const auto& [region, guarded] : guarded_) protect_again(guarded);
}

HostGuard::Snapshot HostGuard::take_snapshot(const Footprint& source) const {
  Snapshot snapshot{{}, source.region->kernel_uses};
  const std::lock_guard lock(mutex_);
  // Work that comes first may rightly change the bytes before the copy reads them.
  if (pending_host_functions_ > 0) return snapshot;
  if (const auto found = guarded_.find(source.region.get()); found != guarded_.end()) {
    for (const Claim& claim : found->second.claims) {
      if (claim.writes() && (!claim.footprint || claim.footprint->first_in(source.start, source.end() - source.start)))
        return snapshot;
    }
  }
  auto keep = [&](std::uintptr_t start, std::uintptr_t end) {
    const char* bytes = source.region->storage(start);
    if (start < end) snapshot.parts.emplace_back(start, std::vector<char>(bytes, bytes + (end - start)));
  };
  if (const Range pages = whole_pages(source); pages.start != pages.end) {
    keep(source.start, pages.start);
    keep(pages.end, source.end());
  } else {
    for (std::size_t row = 0; row < source.rows; ++row) {
      keep(source.start + row * source.pitch, source.start + row * source.pitch + source.width);
    }
  }
  return snapshot;
}

void HostGuard::compare(const Snapshot& snapshot, const Work& copy, const Footprint& source) {
  Region& region = *source.region;
  if (region.kernel_uses != snapshot.kernel_uses) return;
  for (const auto& [start, bytes] : snapshot.parts) {
    const auto changed = std::mismatch(bytes.begin(), bytes.end(), region.storage(start)).first;
    if (changed == bytes.end()) continue;
    const std::uintptr_t offset = start - region.base + static_cast<std::uintptr_t>(changed - bytes.begin());
    checks_.findings.report({FindingKind::StreamRace, copy.issued_at}, [&] {
      return Report{
          FindingKind::StreamRace,
          concat("offset ", offset, " of ", region.describe(), " was changed while a copy from it was pending"),
          {mention_of(copy, source)},
          {mention_of(region)},
          kWaitFirst};
    });
    return;
  }
}

FaultHandler::Next HostGuard::on_fault(std::uintptr_t address, bool is_write) {
  const Arena& arena = checks_.heap.arena();
  const CallSite site = current_call_site();
  const std::shared_ptr<Region> region = checks_.heap.find(address);
  const bool inside = region && region->holds(address, 1);
  if (inside && region->host_visible() && region->is_live()) {
    const Verdict verdict = judge(*region, address, is_write, site);
    arena.allow(address, 1, verdict == Verdict::Race || is_write ? HostAccess::Full : HostAccess::Read);
    return verdict == Verdict::HarmlessBesideRivals && ++steps_since_wait_ <= kMostStepsBetweenWaits ? Next::Step
                                                                                                     : Next::Resume;
  }
  report_unusable(region.get(), address, is_write, site);
  // The program goes on, so that one run finds its other faults too.
  const Range range = inside ? Range{region->base, region->base + region->size} : Range{address, address + 1};
  arena.allow(range.start, range.end - range.start, HostAccess::Full);
  const std::lock_guard lock(mutex_);
  opened_.emplace_back(range.start, range.end - range.start);
  return Next::Resume;
}

void HostGuard::after_step(std::uintptr_t address) {
  const std::shared_ptr<Region> region = checks_.heap.find(address);
  const std::lock_guard lock(mutex_);
  if (guarded_.count(region.get()) != 0) checks_.heap.arena().allow(address, 1, HostAccess::None);
}

void HostGuard::report_unusable(const Region* region, std::uintptr_t address, bool is_write, CallSite site) {
  FindingKind kind = FindingKind::HostAccess;
  if (region && region->host_visible()) kind = region->is_live() ? FindingKind::OutOfBounds : FindingKind::UseAfterFree;
  checks_.findings.report({kind, site}, [&] {
    const char* action = is_write ? "write" : "read";
    Report report{kind, concat("the host ", action, "s "), {{concat(action, " by the host"), stack_of(site)}}, {}, ""};
    report.summary +=
        region ? concat("offset ", static_cast<std::intptr_t>(address - region->base), " of ", region->describe())
               : concat("device memory at ", hex(address));
    if (region && !region->is_live()) {
      report.summary += ", which was freed";
      report.context.push_back({"freed", stack_of(region->freed_at)});
    }
    if (region) report.context.push_back(mention_of(*region));
    report.fix = kind == FindingKind::HostAccess ? "copy the data with cudaMemcpy or to_vector(), or use managed memory"
                 : kind == FindingKind::OutOfBounds ? "check the index against the length"
                                                    : "free the memory only after its last use";
    return report;
  });
}

HostGuard::Verdict HostGuard::judge(Region& region, std::uintptr_t address, bool is_write, CallSite site) {
  const Work* function = Scheduler::current_host_function();
  auto is_rival = [function](const Work& work) {
    return !is_waited_for(work) && !(function && function->precedes(work));
  };
  std::vector<Claim> claims;
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = guarded_.find(&region); found != guarded_.end()) claims = found->second.claims;
  }
  // Copies are judged before anything runs, so that the host gets the stale bytes that a GPU would give it.
  for (const Claim& claim : claims) {
    if (!claim.footprint || !is_rival(*claim.work) || !(is_write || claim.writes()) ||
        !claim.footprint->first_in(address, 1))
      continue;
    report_race(region, address, is_write, site, *claim.work, claim.work->issued_at,
                [&] { return mention_of(*claim.work, *claim.footprint); });
    return Verdict::Race;
  }
  for (const Claim& claim : claims) {
    if (!claim.footprint && is_rival(*claim.work)) scheduler_.run_unless_stalled(scheduler_.goal_of(*claim.work));
  }
  RivalLaunches launches(checks_.epochs, is_rival);
  const std::optional<KernelAccess> found = find_kernel_access(launches, region, address, 1, is_write);
  if (!found) {
    const std::uintptr_t page = page_of(address);
    const std::size_t size = std::min(page_size(), region.base + region.size - page);
    return find_kernel_access(launches, region, page, size, is_write) ? Verdict::HarmlessBesideRivals
                                                                      : Verdict::Harmless;
  }
  // A host may poll a flag in mapped memory, and then read what was published with it.
  if (found->site().flags & (abi::kVolatile | abi::kSystemScope) || found->launch->published_to_host)
    return Verdict::Harmless;
  report_race(region, address, is_write, site, *found->launch, &found->site(),
              [&] { return mention_of(*found->launch, found->block, found->cell); });
  return Verdict::Race;
}

void HostGuard::report_race(Region& region, std::uintptr_t address, bool is_write, CallSite site, const Work& work,
                            const void* key, const std::function<Mention()>& mention) {
  checks_.findings.report({FindingKind::StreamRace, site, key}, [&] {
    const char* action = is_write ? "write" : "read";
    Report report{FindingKind::StreamRace,
                  concat("the host ", action, "s offset ", address - region.base, " of ", region.describe(),
                         " without waiting for ", work.kind == Work::Kind::Kernel ? "" : "a ", work.describe(), " in ",
                         stream_name(work)),
                  {{concat(action, " by the host"), stack_of(site)}, mention()},
                  {mention_of(region)},
                  kWaitFirst};
    if (work.kind == Work::Kind::Kernel) report.context.push_back(static_cast<const Launch&>(work).mention());
    return report;
  });
}

}  // namespace simcu::sim
