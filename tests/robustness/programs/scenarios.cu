// Hard uses of simcu. The argument names one, and it prints what it saw.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <optional>
#include <simcu/simcu.hpp>
#include <thread>

using simcu::DeviceArray;

namespace {

constexpr int kBlock = 64;
constexpr std::int64_t kMiB = 1 << 20;

__global__ void add(int* total, int amount) { atomicAdd(total, amount); }

__global__ void count_threads(int* total) {
  __shared__ int ones[kBlock];
  ones[threadIdx.x] = 1;
  __syncthreads();
  atomicAdd(total, ones[kBlock - 1 - threadIdx.x]);
}

__global__ void await(const volatile int* flag) {
  while (*flag == 0) {
  }
}

DeviceArray<int> holding(int value, const simcu::Stream& stream = simcu::Stream::default_stream()) {
  return simcu::to_device(std::vector<int>{value}, stream);
}

int value_of(const DeviceArray<int>& array) { return array.to_vector()[0]; }

/// 512 on a device that works.
int threads_counted() {
  const DeviceArray<int> total = holding(0);
  simcu::launch(count_threads, {8, kBlock}, total);
  return value_of(total);
}

void works() { std::printf("counted %d\n", threads_counted()); }

// Load.

int one_host_threads_work(int number) {
  int total = 0;
  for (int round = 0; round < 25; ++round) {
    const simcu::Stream stream = round % 5 == 0 ? simcu::Stream::default_stream() : simcu::Stream();
    const DeviceArray<int> array = holding(number, stream);
    simcu::launch(count_threads, {2, kBlock, stream}, array);
    const simcu::Event event;
    event.record(stream);
    if (round % 2 == 0) event.synchronize();
    if (round % 7 == 0) simcu::synchronize();
    int* managed = nullptr;
    cudaMallocManaged(&managed, sizeof(int));
    *managed = value_of(array + array);
    add<<<1, 1, 0, cudaStreamPerThread>>>(managed, 1);
    cudaStreamSynchronize(cudaStreamPerThread);
    total += *managed;
    cudaFree(managed);
  }
  return total;
}

void host_threads() {
  std::vector<int> totals(16);
  std::vector<std::thread> threads;
  threads.reserve(totals.size());
  for (int& total : totals)
    threads.emplace_back([&] { total = one_host_threads_work(static_cast<int>(&total - totals.data())); });
  for (std::thread& thread : threads) thread.join();
  for (const int total : totals) std::printf("%d ", total);
}

void streams_and_events() {
  constexpr int kCount = 10'000;
  const DeviceArray<int> slots = simcu::to_device(std::vector<int>(kCount));
  const std::vector<simcu::Stream> streams(kCount);
  const std::vector<simcu::Event> events(kCount);
  const simcu::Stream last;
  for (int i = 0; i < kCount; ++i) {
    simcu::launch(add, {1, 1, streams[i]}, slots.data() + i, i);
    events[i].record(streams[i]);
    last.wait(events[i]);
  }
  last.synchronize();
  const auto done = std::count_if(events.begin(), events.end(), [](const simcu::Event& event) { return event.done(); });
  const std::vector<int> values = slots.to_vector();
  std::printf("done %td, sum %d\n", done, std::accumulate(values.begin(), values.end(), 0));
}

void million_launches() {
  const DeviceArray<int> total = holding(0);
  int* const address = total.data();
  for (int i = 0; i < 1'000'000; ++i) add<<<1, 1>>>(address, 1);
  std::printf("total %d\n", value_of(total));
}

void exhaust_memory() {
  const DeviceArray<int> earlier = holding(7);
  const auto chunk = static_cast<std::int64_t>(simcu::memory_info(0).total / 64);
  std::vector<DeviceArray<char>> held;
  try {
    for (;;) held.push_back(DeviceArray<char>({chunk}));
  } catch (const simcu::OutOfMemory& error) {
    std::printf("held %zu: %s\n", held.size(), error.what());
  }
  void* memory = nullptr;
  std::printf("%s\n", cudaGetErrorName(cudaMalloc(&memory, chunk)));
  const std::size_t before = held.size();
  held.clear();
  if (before > 0) held.push_back(DeviceArray<char>({chunk}));
  std::printf("earlier %d, counted %d\n", value_of(earlier), threads_counted());
}

// The life of a process.

void leave_work_pending() {
  cudaStream_t stream = nullptr;
  int* memory = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMallocManaged(&memory, 2 * sizeof(int));
  memory[0] = memory[1] = 0;
  for (int i = 0; i < 100; ++i) count_threads<<<4, kBlock>>>(memory);
  await<<<1, 1, 0, stream>>>(memory + 1);
  cudaLaunchHostFunc(stream, [](void*) { std::puts("a host function ran after a kernel that never ends"); }, nullptr);
  std::puts("leaving");
}

void exit_from_thread() {
  leave_work_pending();
  std::thread([] { std::exit(3); }).join();
}

void exit_beside_busy_threads() {
  static std::atomic<int> rounds = 0;
  for (int i = 0; i < 4; ++i) {
    std::thread([] {
      for (;; ++rounds) {
        // Once the program's kernels are unloaded, a launch is refused.
        try {
          threads_counted();
        } catch (const simcu::Error&) {
          return;
        }
      }
    }).detach();
  }
  while (rounds < 20) std::this_thread::yield();
  std::puts("leaving");
}

/// Made before simcu starts, and so destroyed after its exit handlers.
struct Keeper {
  ~Keeper() {
    if (array) std::printf("at exit %d\n", value_of(*array + *array));
  }
  std::optional<DeviceArray<int>> array;
} keeper;

const std::optional<DeviceArray<int>> before_main =
    std::getenv("ARRAY_BEFORE_MAIN") ? std::optional(holding(5)) : std::nullopt;

void static_arrays() {
  static const simcu::Stream stream;
  static const DeviceArray<int> local = holding(6, stream);
  thread_local const DeviceArray<int> per_thread = holding(7);
  std::printf("%d %d %d\n", before_main ? value_of(*before_main) : 0, value_of(local), value_of(per_thread));
  keeper.array = holding(20);
  simcu::launch(add, {1, 1}, *keeper.array, 1);
  simcu::launch(add, {1, 1, stream}, local, 1);
}

/// Returns true in the child. The parent waits for it, and prints how it ended.
bool in_child() {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) return true;
  int status = 0;
  waitpid(child, &status, 0);
  std::printf("child %s %d\n", WIFEXITED(status) ? "exit" : "signal",
              WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
  return false;
}

void fork_before_use() {
  in_child();
  works();
}

void fork_after_use() {
  threads_counted();
  const simcu::DeviceScope on_device(0);
  const simcu::CaptureFindings capture;
  const simcu::Stream stream;
  const simcu::Event event;
  const std::vector<int, simcu::PinnedAllocator<int>> pinned(4);
  const DeviceArray<int> array = holding(7, stream);
  simcu::launch(add, {1, 1, stream}, array, 1);
  if (!in_child()) {
    std::printf("parent %d\n", value_of(array));
    return;
  }
  try {
    value_of(array);
  } catch (const simcu::BackendUnavailable& error) {
    std::puts(error.what());
  }
  add<<<1, 1>>>(array.data(), 100);
  std::puts(cudaGetErrorName(cudaGetLastError()));
  std::puts(cudaGetErrorName(cudaFree(array.data())));
}

void fork_beside_busy_thread() {
  std::atomic<bool> stop = false;
  threads_counted();
  std::thread busy([&] {
    while (!stop) threads_counted();
  });
  for (int i = 0; i < 20; ++i) {
    if (in_child()) std::exit(cudaDeviceSynchronize());
  }
  stop = true;
  busy.join();
}

void fork_and_touch() {
  const DeviceArray<int> array = holding(7);
  if (in_child()) *array.data() = 8;
  std::printf("parent %d\n", value_of(array));
}

// A program's own SIGSEGV handler.

sigjmp_buf recovery;
int* volatile null_pointer = nullptr;

void handle_segv(void (*handler)(int), int flags = 0) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(SIGSEGV, &action, nullptr);
}

void recover(int /*signal*/) { siglongjmp(recovery, 1); }

void survive(void (*fault)()) {
  if (sigsetjmp(recovery, 1) == 0) fault();
  std::puts("recovered");
}

void write_null() { *null_pointer = 1; }

int descend(int depth) { return depth < 0 ? 0 : descend(depth + 1) + 1; }

void survive_then_touch_device_memory(void (*fault)()) {
  const DeviceArray<int> array = holding(7);
  simcu::synchronize();
  for (int i = 0; i < 3; ++i) survive(fault);
  std::printf("read %d\n", *array.data());
  survive(fault);
}

void handler_first() {
  handle_segv(recover);
  survive_then_touch_device_memory(write_null);
}

void handler_later() {
  threads_counted();
  handler_first();
}

void handler_on_alternate_stack() {
  static char memory[32 << 10];
  const stack_t stack = {memory, 0, sizeof memory};
  sigaltstack(&stack, nullptr);
  handle_segv(recover, SA_ONSTACK);
  survive_then_touch_device_memory([] { descend(0); });
}

void handler_used_once() {
  handle_segv([](int) { std::ignore = write(STDOUT_FILENO, "crash log\n", 10); }, SA_RESETHAND);
  threads_counted();
  write_null();
}

// Limits.

void describe_device() {
  threads_counted();
  const DeviceArray<int> total = holding(0);
  simcu::launch(count_threads, {256, kBlock}, total);
  value_of(total);
  int workers = 1;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::getline(std::ifstream(task.path() / "comm"), name);
    workers += name == "simcu worker";
  }
  std::printf("%d %zu %zu\n", workers, simcu::memory_info(0).total / kMiB,
              simcu::device_properties(0).total_memory / kMiB);
}

/// Prints the refusal of the first size from `least` up that `use` does not take.
void find_limit(std::size_t least, void (*use)(std::size_t)) {
  for (std::size_t size = least; size < least + 100; ++size) {
    try {
      use(size);
    } catch (const simcu::ValueError& error) {
      std::printf("%zu %s\n", size, error.what());
      return;
    }
  }
}

void pass_limits() {
  find_limit(1, [](std::size_t rank) { (void)holding(1).reshape(simcu::Shape(std::vector<std::int64_t>(rank, 1))); });
  find_limit(1, [](std::size_t depth) {
    simcu::DType dtype = simcu::DType::of<int>();
    while (depth-- > 0) dtype = simcu::DType::packed_record({{"inner", dtype}});
  });
  find_limit(INT32_MAX, [](std::size_t bytes) { simcu::DType::record({}, bytes); });
  find_limit(64 * kMiB + 1, [](std::size_t bytes) { const simcu::Module unused(std::string(bytes, ' ')); });
}

int launch_nested(int* total, int depth) {
  if (depth > 0) add<<<depth, 1>>>(total, launch_nested(total, depth - 1));
  return 1;
}

void nested_launches() {
  for (const int depth : {16, 17}) {
    const DeviceArray<int> total = holding(0);
    launch_nested(total.data(), depth);
    std::printf("%d %s\n", value_of(total), cudaGetErrorName(cudaGetLastError()));
  }
}

void host_function() {
  const simcu::Stream stream;
  stream.add_callback([] { std::puts("called"); });
  stream.synchronize();
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string, void (*)()> scenarios = {{"works", works},
                                                       {"host_threads", host_threads},
                                                       {"streams_and_events", streams_and_events},
                                                       {"million_launches", million_launches},
                                                       {"exhaust_memory", exhaust_memory},
                                                       {"leave_work_pending", leave_work_pending},
                                                       {"exit_from_thread", exit_from_thread},
                                                       {"exit_beside_busy_threads", exit_beside_busy_threads},
                                                       {"static_arrays", static_arrays},
                                                       {"fork_before_use", fork_before_use},
                                                       {"fork_after_use", fork_after_use},
                                                       {"fork_beside_busy_thread", fork_beside_busy_thread},
                                                       {"fork_and_touch", fork_and_touch},
                                                       {"handler_first", handler_first},
                                                       {"handler_later", handler_later},
                                                       {"handler_on_alternate_stack", handler_on_alternate_stack},
                                                       {"handler_used_once", handler_used_once},
                                                       {"describe_device", describe_device},
                                                       {"pass_limits", pass_limits},
                                                       {"nested_launches", nested_launches},
                                                       {"host_function", host_function}};
  scenarios.at(count == 2 ? arguments[1] : "")();
}
