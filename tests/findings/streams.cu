// Races between streams, and between the host and work that it has not waited for.
#include <unistd.h>

#include "expect.hpp"

using simcu::DeviceArray;
using simcu::Stream;

namespace {

__global__ void produce(int* data) { data[threadIdx.x] = static_cast<int>(threadIdx.x); }
__global__ void consume(const int* data, int* out) { out[threadIdx.x] = data[threadIdx.x]; }

void order(const Stream& first, const Stream& second) {
  const simcu::Event event;
  event.record(first);
  second.wait(event);
}

cudaStream_t raw(const Stream& stream) { return reinterpret_cast<cudaStream_t>(stream.handle()); }

int read_now(const int& value) { return *static_cast<const volatile int*>(&value); }

}  // namespace

BOOST_AUTO_TEST_SUITE(streams)

BOOST_AUTO_TEST_CASE(kernels_race_whichever_is_waited_for_first) {
  for (const bool ordered : {false, true}) {
    for (const int first : {0, 1}) {
      const Stream streams[2];
      const DeviceArray<int> data({32});
      const auto out = zeros<int>(32);
      BOOST_TEST(kinds_found([&] {
                   simcu::launch(produce, {1, 32, streams[0]}, data);
                   if (ordered) order(streams[0], streams[1]);
                   simcu::launch(consume, {1, 32, streams[1]}, data, out);
                   streams[first].synchronize();
                   streams[1 - first].synchronize();
                 }) == (ordered ? "" : "stream-race"));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_write_races_with_another_streams_read_behind_its_own) {
  const Stream streams[2];
  const auto data = zeros<int>(32);
  const DeviceArray<int> out({2, 32});
  const simcu::CaptureFindings capture;
  for (const int s : {0, 1}) {
    simcu::launch(consume, {1, 32, streams[s]}, data, out.slice(0, s, s + 1));
    BOOST_TEST(capture.findings().empty());
  }
  simcu::launch(produce, {1, 32, streams[0]}, data);
  BOOST_TEST(capture.count(simcu::FindingKind::StreamRace) == 1U);
}

BOOST_AUTO_TEST_CASE(an_event_covers_only_what_came_before_its_record) {
  const Stream streams[2];
  const auto data = zeros<int>(32);
  const auto out = zeros<int>(32);
  BOOST_TEST(kinds_found([&] {
               order(streams[0], streams[1]);
               simcu::launch(produce, {1, 32, streams[0]}, data);
               simcu::launch(consume, {1, 32, streams[1]}, data, out);
             }) == "stream-race");
}

BOOST_AUTO_TEST_CASE(the_default_stream_orders_blocking_streams_only) {
  for (const auto kind : {simcu::StreamKind::Blocking, simcu::StreamKind::NonBlocking}) {
    const Stream stream(kind);
    const DeviceArray<int> data({32});
    const auto out = zeros<int>(32);
    const std::vector<int> host(32, 5);
    const char* expected = kind == simcu::StreamKind::Blocking ? "" : "stream-race";
    BOOST_TEST(kinds_found([&] {
                 cudaMemcpy(data.data(), host.data(), data.nbytes(), cudaMemcpyHostToDevice);
                 simcu::launch(consume, {1, 32, stream}, data, out);
               }) == expected);
    BOOST_TEST(kinds_found([&] {
                 simcu::launch(produce, {1, 32, stream}, data);
                 std::ignore = data.to_vector();
               }) == expected);
  }
}

BOOST_AUTO_TEST_CASE(copies_race_only_where_they_overlap) {
  const Stream streams[2];
  const auto data = zeros<char>(64);
  auto fill_from = [&](int start) {
    return kinds_found([&] {
      cudaMemsetAsync(data.data(), 1, 33, raw(streams[0]));
      cudaMemsetAsync(data.data() + start, 2, 8, raw(streams[1]));
    });
  };
  BOOST_TEST(fill_from(33) == "");
  BOOST_TEST(fill_from(32) == "stream-race");
}

BOOST_AUTO_TEST_CASE(stream_ordered_memory_needs_an_event_at_both_ends) {
  auto use = [](bool after_allocation, bool before_free) {
    const Stream owner;
    const Stream user;
    return kinds_found([&] {
      int* data = nullptr;
      cudaMallocAsync(&data, 32 * sizeof(int), raw(owner));
      if (after_allocation) order(owner, user);
      simcu::launch(produce, {1, 32, user}, data);
      if (before_free) order(user, owner);
      cudaFreeAsync(data, raw(owner));
    });
  };
  BOOST_TEST(use(true, true) == "");
  BOOST_TEST(use(true, false) == "use-after-free");
  BOOST_TEST(use(false, true) == "stream-race");
}

BOOST_AUTO_TEST_CASE(the_host_reads_a_download_too_early) {
  const Stream stream;
  const auto data = simcu::to_device(std::vector<int>(100, 7));
  simcu::PinnedVector<int> host(100, 1);
  BOOST_TEST(kinds_found([&] {
               data.copy_to_host(host, stream);
               BOOST_TEST(read_now(host[50]) == 1);
             }) == "stream-race");
  BOOST_TEST(host[50] == 7);
}

BOOST_AUTO_TEST_CASE(small_downloads_that_together_fill_a_page_are_watched) {
  const Stream streams[2];
  const auto data = zeros<int>(10);
  simcu::PinnedVector<int> host(20);
  auto read_after = [&](bool wait) {
    return kinds_found([&] {
      for (const int s : {0, 1}) data.copy_to_host(host.data() + 10 * s, 10, streams[s]);
      if (wait) streams[0].synchronize();
      read_now(host[0]);
    });
  };
  BOOST_TEST(read_after(true) == "");
  BOOST_TEST(read_after(false) == "stream-race");
}

BOOST_AUTO_TEST_CASE(the_host_changes_part_of_a_page_that_an_upload_reads) {
  const Stream stream;
  const auto data = zeros<int>(10);
  simcu::PinnedVector<int> host(20);
  auto change = [&](std::size_t index) {
    return kinds_found([&] {
      data.copy_to_device(host.data(), 10, stream);
      host[index] += 1;
    });
  };
  BOOST_TEST(change(10) == "");
  BOOST_TEST(change(9) == "stream-race");
}

BOOST_AUTO_TEST_CASE(the_host_is_judged_by_the_bytes_that_a_kernel_touched) {
  const DeviceArray<int> data({64}, simcu::Memory::Managed);
  std::fill_n(data.data(), 64, 0);
  const auto out = zeros<int>(32);
  auto after = [](auto launch, auto touch) {
    return kinds_found([&] {
      launch();
      touch();
    });
  };
  auto write = [&] { simcu::launch(produce, {1, 32}, data); };
  auto read = [&] { simcu::launch(consume, {1, 32}, data, out); };
  BOOST_TEST(after(write, [&] { read_now(data.data()[32]); }) == "");
  BOOST_TEST(after(write, [&] { read_now(data.data()[31]); }) == "stream-race");
  BOOST_TEST(after(write, [&] { read_now(data.data()[32]), read_now(data.data()[31]); }) == "stream-race");
  BOOST_TEST(after(write, [&] { data.data()[32] = 1, data.data()[31] = 1; }) == "stream-race");
  BOOST_TEST(after(read, [&] { read_now(data.data()[31]); }) == "");
  BOOST_TEST(after(read, [&] { data.data()[31] = 1; }) == "stream-race");
}

BOOST_AUTO_TEST_CASE(a_callback_follows_its_own_stream_only) {
  const auto data = simcu::to_device(std::vector<int>(100, 7));
  simcu::PinnedVector<int> host(100);
  const Stream streams[2];
  auto read_in = [&](const Stream& stream) {
    return kinds_found([&] {
      data.copy_to_host(host, streams[0]);
      stream.add_callback([&] { read_now(host[0]); });
      stream.synchronize();
    });
  };
  BOOST_TEST(read_in(streams[0]) == "");
  BOOST_TEST(read_in(streams[1]) == "stream-race");
}

BOOST_AUTO_TEST_CASE(a_callback_may_fill_what_a_later_copy_reads_even_by_a_system_call) {
  const Stream stream;
  const auto data = zeros<int>(1);
  simcu::PinnedVector<int> host(1);
  int ends[2];
  const int sent = 42;
  BOOST_TEST_REQUIRE(pipe(ends) == 0);
  BOOST_TEST_REQUIRE(write(ends[1], &sent, sizeof sent) == 4);
  BOOST_TEST(kinds_found([&] {
               stream.add_callback([&] { std::ignore = read(ends[0], host.data(), sizeof sent); });
               data.copy_to_device(host, stream);
             }) == "");
  BOOST_TEST(data.to_vector()[0] == sent);
  for (const int end : ends) close(end);
}

BOOST_AUTO_TEST_SUITE_END()
