#include "sim/reports/findings.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <set>

#include "api/backend/text.hpp"
#include "sim/reports/terminal.hpp"

// tools/gdb/simcu.py sets breakpoints on these. Their bodies differ, so that no optimiser merges them.
extern "C" {
/// The report at that stop, if it was not printed.
const char* simcu_held_report = nullptr;
__attribute__((noinline)) void simcu_on_finding() { asm volatile("" : : "r"(0)); }
/// From now on, a SIGSEGV that the simulator does not handle reaches simcu_on_segv.
__attribute__((noinline)) void simcu_on_start() { asm volatile("" : : "r"(1)); }
__attribute__((noinline)) void simcu_on_segv() { asm volatile("" : : "r"(2)); }
}

namespace simcu::sim {

using detail::concat;

namespace {

constexpr int kExitStatus = 66;
constexpr unsigned kSecondsToFinish = 10;
constexpr std::size_t kMostPrinted = 100;

Findings* findings_at_crash = nullptr;  // Null once there is nothing left to finish.

void finish_after_crash(int signal) {
  std::signal(signal, SIG_DFL);
  if (signal == SIGSEGV) simcu_on_segv();
  if (findings_at_crash) findings_at_crash->finish(signal);
  std::raise(signal);
}

// A finding often leads to an uncaught exception, a failed assertion or a wild pointer, and it stays the cause.
// This comes before the handler that watches host accesses, which hands on the faults that are not its own.
void finish_on_crash(Findings& findings) {
  findings_at_crash = &findings;
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction current = {};
    if (sigaction(signal, nullptr, &current) != 0 || current.sa_handler != SIG_DFL) continue;
    std::signal(signal, finish_after_crash);
    if (signal == SIGSEGV) simcu_on_start();
  }
  std::at_quick_exit([] {
    if (findings_at_crash) findings_at_crash->finish();
  });
}

std::vector<SourceLocation> locations_of(const Report& report) {
  std::vector<SourceLocation> locations;
  for (const Mention& mention : report.culprits) {
    if (const SourceLocation* frame = mention.users_frame()) locations.push_back(*frame);
  }
  return locations;
}

/// Findings of one kind on the same lines are one, in whichever order and however often they were inlined.
std::string identity_of(const Report& report) {
  std::set<std::string> lines;
  for (const SourceLocation& at : locations_of(report)) lines.insert(concat(at.file, ':', at.line));
  return concat(report.kind, ' ', lines.empty() ? report.summary : detail::join(lines));
}

bool use_colour() { return understands_escapes() && detail::environment("NO_COLOR").empty(); }

}  // namespace

Findings::Findings(const Settings& settings)
    : settings_(settings),
      suppressions_(settings.suppressions_file),
      sarif_("SIMCU_SARIF", settings.sarif_file),
      scopes_{{0, {}}},
      process_(getpid()) {
  write_sarif();
  finish_on_crash(*this);
}

Findings::~Findings() { findings_at_crash = nullptr; }

bool Findings::report(const FindingKey& key, const std::function<Report()>& build, std::size_t count) {
  if (!wanted(key.kind)) return false;
  std::unique_lock lock(mutex_);
  auto& [capture, scope] = *scopes_.rbegin();
  const auto [known, is_new_key] = scope.by_key.emplace(key, nullptr);
  bool is_new = false;
  if (is_new_key) {
    Report report = build();
    if (report.is_library_idiom || suppressions_.match(report)) return false;
    CountedReport*& same = scope.by_lines[identity_of(report)];
    is_new = !same;
    if (is_new) same = &scope.reports.emplace_back(CountedReport{std::move(report), 0});
    known->second = same;
  }
  if (!known->second) return false;
  known->second->count += count;
  if (!is_new) return true;

  const Report& report = known->second->report;
  const std::vector<SourceLocation> locations = locations_of(report);
  latest_ = concat(report.kind, ": ", report.summary);
  if (!locations.empty()) latest_ += concat(", at ", locations[0].file, ':', locations[0].line);
  if (capture == 0) has_findings_ = true;
  const bool is_held = capture != 0 || holding_;
  if (!is_held) publish(report, scope.reports.size());
  held_report_ = is_held ? format(report, settings_.seed, false) : "";
  simcu_held_report = is_held ? held_report_.c_str() : nullptr;
  lock.unlock();
  simcu_on_finding();
  return true;
}

void Findings::publish(const Report& report, std::size_t number) {
  if (number <= kMostPrinted) {
    const std::string text = format(report, settings_.seed, use_colour()) + '\n';
    clear_progress();
    std::fwrite(text.data(), 1, text.size(), stderr);
    write_sarif();
  } else if (number == kMostPrinted + 1) {
    std::fprintf(stderr, "simcu note: findings after the first %zu are only counted\n", kMostPrinted);
  }
}

bool Findings::has_seen(const FindingKey& key) const {
  const std::lock_guard lock(mutex_);
  return scopes_.rbegin()->second.by_key.count(key) != 0;
}

int Findings::begin_capture() {
  const std::lock_guard lock(mutex_);
  scopes_[++last_capture_];
  return last_capture_;
}

std::vector<Finding> Findings::captured(int capture) const {
  const std::lock_guard lock(mutex_);
  std::vector<Finding> findings;
  for (const auto& [report, count] : scopes_.at(capture).reports) {
    findings.push_back(
        {report.kind, report.summary, locations_of(report), format(report, settings_.seed, false), count});
  }
  return findings;
}

void Findings::end_capture(int capture) {
  const std::lock_guard lock(mutex_);
  scopes_.erase(capture);
}

void Findings::hold() {
  const std::lock_guard lock(mutex_);
  holding_ = true;
}

std::vector<Finding> Findings::take() {
  if (!has_findings_) return {};
  const std::lock_guard lock(mutex_);
  std::vector<Finding> taken = captured(0);
  scopes_.at(0) = {};
  has_findings_ = false;
  return taken;
}

std::string Findings::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

std::string Findings::summary() const {
  std::map<FindingKind, std::pair<std::size_t, std::size_t>> totals;
  for (const auto& [report, count] : scopes_.at(0).reports) {
    ++totals[report.kind].first;
    totals[report.kind].second += count;
  }
  std::vector<std::string> parts;
  parts.reserve(totals.size());
  for (const auto& [kind, total] : totals) {
    parts.push_back(
        concat(total.first, ' ', kind, total.second > total.first ? concat(" (seen ", total.second, " times)") : ""));
  }
  return concat("simcu summary: ", detail::counted(scopes_.at(0).reports.size(), "finding"), ": ", detail::join(parts));
}

// It is written anew for each finding, so that a process that is killed still leaves a valid file.
void Findings::write_sarif() {
  if (!sarif_) return;
  std::vector<const CountedReport*> all;
  all.reserve(scopes_.at(0).reports.size());
  for (const CountedReport& counted : scopes_.at(0).reports) all.push_back(&counted);
  sarif_.write("", sarif_log(all));
}

void Findings::finish(int fatal_signal) {
  if (!has_findings_ || getpid() != process_) return;
  // After a crash, the heap may be broken or locked. The alarm then ends a process that would hang.
  if (fatal_signal != 0) {
    std::signal(SIGALRM, [](int /*signal*/) { _exit(kExitStatus); });
    alarm(kSecondsToFinish);
  }
  const std::lock_guard lock(mutex_);
  if (holding_) {
    std::size_t number = 0;
    for (const CountedReport& held : scopes_.at(0).reports) publish(held.report, ++number);
  }
  write_sarif();
  std::fflush(nullptr);
  if (fatal_signal != 0) std::fprintf(stderr, "simcu note: the program then crashed: %s\n", strsignal(fatal_signal));
  std::fprintf(stderr, "%s\n", summary().c_str());
  _exit(kExitStatus);
}

}  // namespace simcu::sim
