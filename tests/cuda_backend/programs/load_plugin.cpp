// Twice loads a library, starts its kernel and closes it with no wait.
#include <dlfcn.h>

#include <iostream>
#include <simcu/simcu.hpp>

int main(int /*argc*/, char** argv) {
  const simcu::DeviceArray<int> counter = simcu::to_device(std::vector<int>{0});
  for (int round = 0; round < 2; ++round) {
    void* library = dlopen(argv[1], RTLD_NOW);
    if (!library) return 1;
    reinterpret_cast<void (*)(int*)>(dlsym(library, "start_increment"))(counter.data());
    dlclose(library);
    std::cout << counter.to_vector()[0] << '\n';
  }
}
