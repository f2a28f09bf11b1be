#include "sim/reports/call_site.hpp"

#include <backtrace.h>
#include <dlfcn.h>
#include <unwind.h>

#include <mutex>
#include <set>

#include "api/backend/text.hpp"

namespace simcu::sim {
namespace {

constexpr std::size_t kDeepestStack = 24;

_Unwind_Reason_Code add_address(_Unwind_Context* context, void* addresses) {
  auto& stack = *static_cast<std::vector<std::uintptr_t>*>(addresses);
  int interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  // A return address may already belong to the next line.
  if (address != 0) stack.push_back(interrupted ? address : address - 1);
  return stack.size() < kDeepestStack ? _URC_NO_REASON : _URC_END_OF_STACK;
}

int add_location(void* stack, std::uintptr_t /*address*/, const char* file, int line, const char* function) {
  // Line 0 stands for code that the compiler merged from several lines.
  const std::string name = function ? detail::demangle(function) : "";
  // A launch's stub has the kernel's first line, which is not where the launch was made.
  if (file && name.find("__device_stub__") == std::string::npos)
    static_cast<Stack*>(stack)->push_back({file, line, name});
  return 0;
}

void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

bool is_runtime_library(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  for (const std::string_view prefix : {"libsimcu", "libc.so", "libstdc++", "ld-linux"}) {
    if (name.substr(0, prefix.size()) == prefix) return true;
  }
  return false;
}

}  // namespace

CallSite current_call_site() {
  std::vector<std::uintptr_t> addresses;
  addresses.reserve(kDeepestStack);
  _Unwind_Backtrace(add_address, &addresses);
  static std::mutex mutex;
  static auto* const known = new std::set<std::vector<std::uintptr_t>>;
  const std::lock_guard lock(mutex);
  return &*known->insert(std::move(addresses)).first;
}

Stack stack_of(CallSite site) {
  Stack stack;
  if (!site) return stack;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  // libbacktrace reads the libraries that are loaded at its first use, so a later one needs a new state.
  static backtrace_state* state = nullptr;
  static auto* const libraries = new std::set<void*>;
  std::string innermost;
  for (const std::uintptr_t address : *site) {
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(address), &library) == 0 || is_runtime_library(library.dli_fname)) continue;
    if (libraries->insert(library.dli_fbase).second) state = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
    backtrace_pcinfo(state, address, add_location, ignore_error, &stack);
    if (!stack.empty() && stack.back().function == "main") break;
    if (innermost.empty()) {
      innermost = detail::concat(library.dli_fname, "+0x", std::hex,
                                 address - reinterpret_cast<std::uintptr_t>(library.dli_fbase));
    }
  }
  if (stack.empty() && !innermost.empty()) stack.push_back({innermost, 0, "code built without -g"});
  return stack;
}

}  // namespace simcu::sim
