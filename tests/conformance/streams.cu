// The order of streams, events, callbacks and host threads.
#include <thread>

#include "tests/conformance/support.hpp"

using namespace conformance;
using simcu::DeviceArray;
using simcu::Event;
using simcu::Stream;
using simcu::StreamKind;

namespace {

__global__ void wait_for(const volatile int* flag) {
  while (*flag == 0) {
  }
}

/// The order of several launches can be read from the number that they leave.
__global__ void append_digit(int* number, int digit) { *number = *number * 10 + digit; }

__global__ void publish(int* value, volatile int* flag) {
  *value = 42;
  __threadfence_system();
  *flag = 1;
}

__global__ void increment(int* values) { ++values[threadIdx.x]; }

cudaStream_t raw(const Stream& stream) { return reinterpret_cast<cudaStream_t>(stream.handle()); }
cudaEvent_t raw(const Event& event) { return reinterpret_cast<cudaEvent_t>(event.handle()); }

/// Holds up a stream until the host opens it. Meanwhile the host must wait for nothing: no overlap is promised.
struct Gated {
  Gated() {
    // A GPU may wait for running kernels when it first loads another.
    open();
    simcu::launch(wait_for, {1, 1}, flag);
    append(Stream::default_stream(), 0);
    simcu::synchronize();
  }
  ~Gated() {
    open();
    simcu::synchronize();
  }

  void close(const Stream& stream) const {
    *flag.data() = 0;
    simcu::launch(wait_for, {1, 1, stream}, flag);
  }
  void open() const { *static_cast<volatile int*>(flag.data()) = 1; }
  void append(const Stream& stream, int digit) const { simcu::launch(append_digit, {1, 1, stream}, number, digit); }
  [[nodiscard]] int number_after(const Stream& stream) const { return number.bind(stream).to_vector()[0]; }

  const DeviceArray<int> flag{{1}, simcu::Memory::Mapped};
  const DeviceArray<int> number = zeros<int>(1);
  const Stream first{StreamKind::NonBlocking};
  const Stream second{StreamKind::NonBlocking};
  const Stream blocking;
  const Stream other_blocking;
  const Stream legacy = Stream::default_stream();
  const Event event;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(streams)

BOOST_FIXTURE_TEST_CASE(a_stream_runs_in_order_after_the_host_has_gone_on, Gated) {
  close(first);
  for (int digit = 1; digit <= 5; ++digit) append(first, digit);
  BOOST_CHECK(!first.done());
  open();
  BOOST_CHECK_EQUAL(number_after(first), 12345);
  BOOST_CHECK(first.done());
}

BOOST_FIXTURE_TEST_CASE(an_event_orders_two_streams, Gated) {
  close(first);
  append(first, 1);
  event.record(first);
  second.wait(event);
  append(second, 2);
  BOOST_CHECK(!event.done());
  BOOST_CHECK(!second.done());
  open();
  BOOST_CHECK_EQUAL(number_after(second), 12);
  BOOST_CHECK(event.done());
}

BOOST_FIXTURE_TEST_CASE(a_wait_keeps_the_record_that_it_was_given, Gated) {
  close(first);
  append(first, 1);
  event.record(first);
  second.wait(event);
  event.record(blocking);
  append(second, 2);
  BOOST_CHECK(!second.done());
  open();
  BOOST_CHECK_EQUAL(number_after(second), 12);
}

BOOST_FIXTURE_TEST_CASE(an_unrecorded_event_stands_for_no_work, Gated) {
  BOOST_CHECK(event.done());
  event.synchronize();
  first.wait(event);
  append(first, 1);
  BOOST_CHECK_EQUAL(number_after(first), 1);
}

BOOST_FIXTURE_TEST_CASE(the_default_stream_orders_blocking_streams, Gated) {
  close(blocking);
  append(blocking, 1);
  append(legacy, 2);
  append(other_blocking, 3);
  BOOST_CHECK(!legacy.done());
  BOOST_CHECK(!other_blocking.done());
  open();
  BOOST_CHECK_EQUAL(number_after(other_blocking), 123);
}

BOOST_FIXTURE_TEST_CASE(an_event_in_the_default_stream_covers_blocking_streams, Gated) {
  close(blocking);
  append(blocking, 1);
  event.record();
  BOOST_CHECK(!event.done());
  open();
  event.synchronize();
  BOOST_CHECK(blocking.done());
}

BOOST_FIXTURE_TEST_CASE(the_default_stream_ignores_non_blocking_streams, Gated) {
  close(first);
  BOOST_CHECK(legacy.done());
  BOOST_CHECK(!first.done());
}

BOOST_FIXTURE_TEST_CASE(the_per_thread_stream_is_a_blocking_stream, Gated) {
  close(legacy);
  append_digit<<<1, 1, 0, cudaStreamLegacy>>>(number.data(), 1);
  append_digit<<<1, 1, 0, cudaStreamPerThread>>>(number.data(), 2);
  BOOST_CHECK_EQUAL(cudaStreamQuery(cudaStreamPerThread), cudaErrorNotReady);
  open();
  BOOST_CHECK_EQUAL(number_after(legacy), 12);
}

BOOST_FIXTURE_TEST_CASE(not_ready_is_never_the_last_error, Gated) {
  float milliseconds = 0;
  close(first);
  event.record(first);
  BOOST_CHECK_EQUAL(cudaStreamQuery(raw(first)), cudaErrorNotReady);
  BOOST_CHECK_EQUAL(cudaEventQuery(raw(event)), cudaErrorNotReady);
  BOOST_CHECK_EQUAL(cudaEventElapsedTime(&milliseconds, raw(event), raw(event)), cudaErrorNotReady);
  BOOST_CHECK_EQUAL(cudaGetLastError(), cudaSuccess);
}

BOOST_FIXTURE_TEST_CASE(a_pinned_source_is_read_in_stream_order, Gated) {
  simcu::PinnedVector<int> source{1};
  first.add_callback([&] { source[0] = 7; });
  number.copy_to_device(source, first);
  BOOST_CHECK_EQUAL(number_after(first), 7);
}

BOOST_FIXTURE_TEST_CASE(work_outlives_its_stream_and_event, Gated) {
  cudaStream_t stream = nullptr;
  cudaEvent_t finished = nullptr;
  REQUIRE_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  REQUIRE_CUDA(cudaEventCreate(&finished));
  append_digit<<<1, 1, 0, stream>>>(number.data(), 1);
  REQUIRE_CUDA(cudaEventRecord(finished, stream));
  REQUIRE_CUDA(cudaStreamWaitEvent(raw(first), finished));
  REQUIRE_CUDA(cudaEventDestroy(finished));
  REQUIRE_CUDA(cudaStreamDestroy(stream));
  append(first, 2);
  BOOST_CHECK_EQUAL(number_after(first), 12);
}

BOOST_FIXTURE_TEST_CASE(a_callback_runs_between_its_neighbours, Gated) {
  const DeviceArray<int> mapped({1}, simcu::Memory::Mapped);
  *mapped.data() = 0;
  std::thread::id caller = std::this_thread::get_id();
  close(first);
  simcu::launch(append_digit, {1, 1, first}, mapped, 1);
  first.add_callback([&] {
    *mapped.data() = *mapped.data() * 10 + 2;
    caller = std::this_thread::get_id();
  });
  simcu::launch(append_digit, {1, 1, first}, mapped, 3);
  open();
  first.synchronize();
  BOOST_CHECK_EQUAL(*mapped.data(), 123);
  BOOST_CHECK(caller != std::this_thread::get_id());
}

BOOST_AUTO_TEST_CASE(the_runtimes_callbacks_get_their_arguments) {
  struct Seen {
    int calls = 0;
    cudaStream_t stream = nullptr;
    cudaError_t status = cudaErrorUnknown;
  } seen;
  const Stream stream;
  const cudaHostFn_t count = [](void* data) { ++static_cast<Seen*>(data)->calls; };
  const cudaStreamCallback_t note = [](cudaStream_t from, cudaError_t status, void* data) {
    Seen& so_far = *static_cast<Seen*>(data);
    so_far = {so_far.calls * 10, from, status};
  };
  REQUIRE_CUDA(cudaLaunchHostFunc(raw(stream), count, &seen));
  REQUIRE_CUDA(cudaStreamAddCallback(raw(stream), note, &seen, 0));
  stream.synchronize();
  BOOST_CHECK_EQUAL(seen.calls, 10);
  BOOST_CHECK_EQUAL(seen.stream, raw(stream));
  BOOST_CHECK_EQUAL(seen.status, cudaSuccess);
}

BOOST_FIXTURE_TEST_CASE(polling_counts_as_a_wait, Gated) {
  simcu::PinnedVector<int> result(1);
  append(first, 1);
  number.copy_to_host(result, first);
  while (!first.done()) std::this_thread::yield();
  BOOST_CHECK_EQUAL(result[0], 1);
  append(first, 2);
  number.copy_to_host(result, first);
  event.record(first);
  while (!event.done()) std::this_thread::yield();
  BOOST_CHECK_EQUAL(result[0], 12);
}

BOOST_AUTO_TEST_CASE(the_host_sees_what_a_running_kernel_publishes) {
  const Stream stream;
  simcu::PinnedVector<int> value(1);
  simcu::PinnedVector<int> flag(1);
  simcu::launch(publish, {1, 1, stream}, value.data(), flag.data());
  // A kernel need not start until the host asks about it.
  while (__atomic_load_n(flag.data(), __ATOMIC_ACQUIRE) == 0) cudaStreamQuery(raw(stream));
  BOOST_CHECK_EQUAL(value[0], 42);
  stream.synchronize();
}

BOOST_FIXTURE_TEST_CASE(time_runs_forward_between_events, Gated) {
  const Event stop;
  event.record(first);
  append(first, 1);
  stop.record(first);
  stop.synchronize();
  BOOST_CHECK_GE(simcu::elapsed_milliseconds(event, stop), 0);
}

BOOST_AUTO_TEST_CASE(a_long_queue_loses_nothing) {
  const Stream stream;
  const DeviceArray<int> count = zeros<int>(1).bind(stream);
  for (int i = 0; i < 2500; ++i) simcu::launch(increment, {1, 1}, count);
  CHECK_SAME(count.to_vector(), {2500});
}

BOOST_AUTO_TEST_CASE(host_threads_work_side_by_side) {
  std::vector<std::vector<int>> results(4);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([&results, id] {
      results[id] = counting(32, 1000 * id);
      for (int round = 0; round < 50; ++round) {
        const Stream stream = id == 0 ? Stream::default_stream() : Stream(static_cast<StreamKind>(id % 2));
        const DeviceArray<int> a = simcu::to_device(results[id], stream);
        simcu::launch(increment, {1, 32}, a);
        results[id] = a.to_vector();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (int id = 0; id < 4; ++id) CHECK_SAME(results[id], counting(32, 1000 * id + 50));
}

BOOST_FIXTURE_TEST_CASE(another_host_thread_continues_a_stream, Gated) {
  append(first, 1);
  std::thread([&] { append(first, 2); }).join();
  BOOST_CHECK_EQUAL(number_after(first), 12);
}

BOOST_AUTO_TEST_SUITE_END()
