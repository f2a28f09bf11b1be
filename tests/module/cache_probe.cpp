// cache_probe SOURCE [FLAG...] prints where its module came from, and what the kernel `answer` stores.
#include <simcu/simcu.hpp>

int main(int argc, char** argv) {
  try {
    simcu::ModuleOptions options;
    options.flags.assign(argv + 2, argv + argc);
    const simcu::Module module(argv[1], options);
    std::vector<int> answer(1);
    simcu::launch(module.kernel("answer"), {1, 1}, simcu::out(answer));
    std::cout << (module.from_cache() ? "cached " : "compiled ") << answer[0];
  } catch (const simcu::Error& error) {
    std::cout << error.what();
  }
}
