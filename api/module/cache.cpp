// An entry's file holds: the heading, the inputs' state, their paths, a zero byte, the library, and a digest of all
// that.
#include "api/module/cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <simcu/error.hpp>

#include "api/backend/text.hpp"

namespace simcu::detail {
namespace {

constexpr const char* kFormat = "simcu module 1\n";
constexpr const char* kLibraryFile = ".library";
constexpr const char* kEntryPrefix = "module-";
constexpr std::uintmax_t kDefaultMebibytes = 256;

fs::path cache_root() {
  std::error_code ignored;
  if (const std::string given = environment("SIMCU_CACHE_DIR"); !given.empty()) return fs::absolute(given, ignored);
  if (const fs::path base = environment("XDG_CACHE_HOME"); base.is_absolute()) return base / "simcu";
  if (const fs::path home = environment("HOME"); home.is_absolute()) return home / ".cache/simcu";
  return {};
}

std::uintmax_t cache_bound() {
  const std::string given = environment("SIMCU_CACHE_SIZE");
  if (given.empty()) return kDefaultMebibytes << 20;
  std::uint32_t number = 0;
  const auto [rest, error] = std::from_chars(given.data(), given.data() + given.size(), number);
  const std::string unit = lowercase(rest);
  const int shift = unit == "k" ? 10 : unit == "m" ? 20 : unit == "g" ? 30 : 0;
  if (error != std::errc() || (shift == 0 && given != "0")) {
    throw ConfigurationError(
        concat("SIMCU_CACHE_SIZE: '", given, "' is not a size; write one such as 500K, 64M, 2G or 0"));
  }
  return std::uintmax_t{number} << shift;
}

/// An entry is code that will run, so one that another user put there is not loaded.
bool is_own_file(const fs::path& path, std::uintmax_t largest) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0) &&
         static_cast<std::uintmax_t>(status.st_size) <= largest;
}

/// Other processes may be removing them meanwhile.
std::vector<fs::path> children_of(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    children.push_back(at->path());
  }
  return children;
}

bool is_entry(const std::string& name) {
  const std::string_view prefix = kEntryPrefix;
  return name.size() == prefix.size() + kDigestLength && name.rfind(prefix, 0) == 0 &&
         name.find_first_not_of("0123456789abcdef", prefix.size()) == std::string::npos;
}

}  // namespace

CacheEntry::CacheEntry(const std::string& key, std::vector<fs::path> include_folders)
    : root_(cache_root()),
      bound_(root_.empty() ? 0 : cache_bound()),
      // The library names its sources by their paths here, so the root is a part of the key.
      heading_(concat(kFormat, digest(concat(root_, key)), '\n')),
      folder_(root_ / (kEntryPrefix + digest(heading_))),
      include_folders_(std::move(include_folders)) {}

std::string CacheEntry::state_of(const std::vector<std::string>& inputs) const {
  std::string state;
  for (const std::string& input : inputs) {
    const std::optional<std::string> contents = read_file(input);
    state += contents ? digest(*contents) : "missing";
    // The #include may have spelt any tail of the path.
    for (auto slash = input.find('/'); slash != std::string::npos; slash = input.find('/', slash + 1)) {
      for (const fs::path& folder : include_folders_) {
        state += access((folder / input.substr(slash + 1)).c_str(), F_OK) == 0 ? '+' : '-';
      }
    }
  }
  return digest(state);
}

std::optional<std::string> CacheEntry::load() const {
  if (bound_ == 0 || !is_own_file(folder_ / kLibraryFile, bound_)) return std::nullopt;
  const std::string file = read_file(folder_ / kLibraryFile).value_or("");
  if (file.size() < heading_.size() + 2 * kDigestLength || file.rfind(heading_, 0) != 0) return std::nullopt;
  std::string_view rest = std::string_view(file).substr(0, file.size() - kDigestLength);
  if (digest(rest) != file.substr(rest.size())) return std::nullopt;
  const std::string_view state = rest.substr(heading_.size(), kDigestLength);
  rest.remove_prefix(heading_.size() + kDigestLength);
  const std::size_t end_of_inputs = rest.find('\0');
  if (end_of_inputs == std::string_view::npos || state != state_of(split(rest.substr(0, end_of_inputs), '\n'))) {
    return std::nullopt;
  }
  std::error_code ignored;
  fs::last_write_time(folder_, fs::file_time_type::clock::now(), ignored);
  return std::string(rest.substr(end_of_inputs + 1));
}

bool CacheEntry::make_folder() const {
  if (bound_ == 0) return false;
  std::error_code ignored;
  fs::create_directories(root_, ignored);
  return mkdir(folder_.c_str(), 0700) == 0 || errno == EEXIST;
}

void CacheEntry::store(const std::string& library, const std::vector<std::string>& inputs) const {
  if (!make_folder()) return;
  const std::string body = concat(heading_, state_of(inputs), join(inputs, "\n"), '\0', library);
  std::error_code ignored;
  if (body.size() > bound_) {
    // It must not push out the entries that fit.
    fs::remove_all(folder_, ignored);
  } else {
    replace_file(folder_ / kLibraryFile, body + digest(body));
  }
  evict();
}

void CacheEntry::keep_source(const std::string& name, const std::string& text) const {
  if (make_folder() && read_file(folder_ / name) != text) replace_file(folder_ / name, text);
}

void CacheEntry::evict() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  std::error_code error;
  for (const fs::path& child : children_of(root_)) {
    if (is_entry(child.filename())) entries.emplace_back(fs::last_write_time(child, error), child);
  }
  std::sort(entries.rbegin(), entries.rend());
  std::uintmax_t total = 0;
  for (const auto& [used, folder] : entries) {
    // This counts what a killed writer left, too.
    for (const fs::path& file : children_of(folder)) {
      const std::uintmax_t size = fs::file_size(file, error);
      if (!error) total += size;
    }
    if (total > bound_) fs::remove_all(folder, error);
  }
}

}  // namespace simcu::detail
