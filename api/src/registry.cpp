#include "api/src/registry.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <unordered_map>

#include "api/backend/text.hpp"
#include "api/src/backends.hpp"

namespace simcu::detail {
namespace {

struct Module {
  const ModuleImage* image;
  std::map<int, Handle> loaded;
  int files = 1;  ///< Those that were linked into one image each register it.
};

struct Symbol {
  Module* module;
  const char* name;
  std::map<int, Handle> kernels;
};

struct Registry {
  std::mutex mutex;
  std::list<Module> modules;
  // An instance of a template has one host address, and a copy in each file that uses it.
  std::unordered_multimap<const void*, Symbol> symbols;
  // Host code that names a __managed__ variable passes its real address, which this leads back to its shadow.
  std::unordered_map<const void*, const void*> managed_shadows;
};

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

Handle load(Backend& owner, Module& module, int device) {
  if (const auto found = module.loaded.find(device); found != module.loaded.end()) return found->second;
  if (module.image->version != kImageVersion) {
    throw BackendUnavailable(ErrorCode::NoKernelImage, concat(module.image->source_file,
                                                              " was compiled by another version of simcu-nvcc; "
                                                              "compile it again"));
  }
  return module.loaded[device] = owner.load_module(device, *module.image);
}

void add_symbol(void* module, const void* host_address, const char* name) {
  const std::lock_guard lock(registry().mutex);
  registry().symbols.emplace(host_address, Symbol{static_cast<Module*>(module), name, {}});
}

}  // namespace

LoadedKernel find_kernel(KernelRef kernel, int device) {
  Backend& owner = backend();
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().symbols.find(kernel.stub);
  if (found == registry().symbols.end()) {
    if (kernel.lookup) return {owner.adopt_kernel(device, kernel), "the kernel"};
    throw InvalidLaunch(ErrorCode::InvalidDeviceFunction,
                        concat("the function at ", kernel.stub, " is not a kernel compiled by simcu-nvcc"));
  }
  Symbol& symbol = found->second;
  Handle& handle = symbol.kernels[device];
  if (!handle) handle = owner.find_kernel(device, load(owner, *symbol.module, device), symbol.name);
  return {handle, symbol.name};
}

Variable find_variable(const void* host_shadow, int device) {
  Backend& owner = backend();
  const std::lock_guard lock(registry().mutex);
  const auto managed = registry().managed_shadows.find(host_shadow);
  const auto found =
      registry().symbols.find(managed == registry().managed_shadows.end() ? host_shadow : managed->second);
  if (found == registry().symbols.end()) {
    throw ValueError(ErrorCode::InvalidSymbol,
                     concat(host_shadow, " is not the address of a __device__ or __constant__ variable"));
  }
  return owner.find_variable(device, load(owner, *found->second.module, device), found->second.name);
}

void forget_modules(int device) {
  const std::lock_guard lock(registry().mutex);
  for (Module& module : registry().modules) module.loaded.erase(device);
  for (auto& [address, symbol] : registry().symbols) symbol.kernels.erase(device);
  if (device == 0) registry().managed_shadows.clear();
}

int built_architecture() {
  const std::lock_guard lock(registry().mutex);
  std::uint32_t highest = 0;
  for (const Module& module : registry().modules) highest = std::max(highest, module.image->architecture);
  return static_cast<int>(highest);
}

const ModuleImage* image_with_gpu_code(const void* gpu) {
  // No lock: a driver asks this from within load().
  for (const Module& module : registry().modules) {
    if (module.image->gpu == gpu) return module.image;
  }
  return nullptr;
}

// Each object's constructor and destructor call these. Their parameters are those that Clang passes to
// __cudaRegisterFatBinary and its kin, less the trailing ones that are not needed.
extern "C" {

void* simcu_register_module(const ModuleImage* image) {
  const std::lock_guard lock(registry().mutex);
  for (Module& module : registry().modules) {
    if (module.image != image) continue;
    ++module.files;
    return &module;
  }
  return &registry().modules.emplace_back(Module{image, {}});
}

void simcu_register_kernel(void* module, const void* stub, const char* name) { add_symbol(module, stub, name); }

void simcu_register_variable(void* module, const void* shadow, const char* name) { add_symbol(module, shadow, name); }

// Host code that names a __managed__ variable gets its address here. It has no way to take an error.
void* simcu_managed_address(const void* shadow) noexcept {
  void* address = find_variable(shadow, 0).address;
  const std::lock_guard lock(registry().mutex);
  registry().managed_shadows[address] = shadow;
  return address;
}

void simcu_unregister_module(void* module) {
  if (is_forked_child()) return;
  std::unique_lock lock(registry().mutex);
  if (--static_cast<Module*>(module)->files > 0) return;
  auto& symbols = registry().symbols;
  for (auto at = symbols.begin(); at != symbols.end();) {
    at = at->second.module == module ? symbols.erase(at) : std::next(at);
  }
  const std::map<int, Handle> loaded = std::move(static_cast<Module*>(module)->loaded);
  registry().modules.remove_if([module](const Module& each) { return &each == module; });
  lock.unlock();
  for (const auto& [device, handle] : loaded) backend().unload_module(device, handle);
}

}  // extern "C"
}  // namespace simcu::detail
