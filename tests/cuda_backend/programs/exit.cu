// Leaves work pending, and has static objects that outlive the driver, in a parent and in a forked child.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <optional>
#include <simcu/simcu.hpp>

struct Buffer {
  ~Buffer() {
    if (memory) std::printf("freed %d\n", cudaFree(memory));
  }
  void* memory = nullptr;
} buffer;

std::optional<simcu::Stream> stream;
std::optional<simcu::Event> event;
std::optional<simcu::DeviceArray<int>> array;

__global__ void store(int* out) { *out = 1; }

int main() {
  stream.emplace();
  event.emplace();
  array = simcu::DeviceArray<int>({1}, *stream);
  simcu::launch(store, {1, 1}, *array);
  if (fork() == 0) return 0;
  int status = -1;
  wait(&status);
  std::printf("child %d\n", status);
  stream->add_callback([] {});
  return cudaMalloc(&buffer.memory, 4);
}
