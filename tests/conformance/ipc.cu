// Buffers that two processes share.
#include "tests/conformance/support.hpp"
#include "tests/support/peer.hpp"

using namespace conformance;
using namespace simcu;

namespace {

constexpr int kCount = 3000;
constexpr std::int64_t kBytes = kCount * sizeof(int);

__global__ void number(int* values) { values[blockIdx.x] = static_cast<int>(blockIdx.x); }
__global__ void add_one(const int* from, int* to) { to[blockIdx.x] = from[blockIdx.x] + 1; }

Buffer open_next(const Channel& channel) { return Context().open_ipc_buffer(IpcMemHandle::parse(channel.receive())); }

std::vector<int> plus_one(const Buffer& buffer) {
  const DeviceArray<int> result(kCount);
  launch(add_one, {kCount, 1}, buffer, result);
  return result.to_vector();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ipc_peers, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(fills_the_second_from_the_first) {
  const Channel parent;
  const Buffer first = open_next(parent);
  const Buffer second = open_next(parent);
  BOOST_TEST(Context().bytes_allocated() == 0U);
  BOOST_TEST(second.address() == first.address() + kBytes);
  CHECK_THROWS(ValueError, first.copy_from_host(counting(1)), "read-only");
  BOOST_TEST(open_next(parent).size() == 0U);
  launch(add_one, {kCount, 1}, first, second);
  synchronize();
  parent.send();
  parent.await();
  CHECK_SAME(plus_one(second), counting(kCount, 101));
}

BOOST_AUTO_TEST_CASE(opens_twice) {
  const Channel parent;
  const IpcMemHandle handle = IpcMemHandle::parse(parent.receive());
  for (int round = 0; round < 2; ++round) {
    const Buffer kept = Context().open_ipc_buffer(handle);
    BOOST_TEST(Context().open_ipc_buffer(handle).address() == kept.address());
    CHECK_SAME(plus_one(kept), counting(kCount, 1));
  }
}

BOOST_AUTO_TEST_CASE(exports_and_ends) { Channel().send(Context().new_buffer(8).export_for_ipc().serialize()); }

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(ipc)

BOOST_AUTO_TEST_CASE(each_process_sees_what_the_other_wrote) {
  // A process whose checks are off keeps no record of what it writes, which must not alarm the other.
  for (const char* setting : {"", "SIMCU_CHECKS=off", "SIMCU_CHECKS=all"}) {
    const DeviceArray<int> neighbour = to_device(counting(5));
    const Buffer whole = Context().new_buffer(16 + 2 * kBytes);
    const Buffer first = whole.slice(16, kBytes);
    const Buffer second = whole.slice(16 + kBytes);
    launch(number, {kCount, 1}, first);
    const Peer peer("ipc_peers/fills_the_second_from_the_first", setting);
    peer.send(Buffer(first.array().as_read_only()).export_for_ipc().serialize());
    peer.send(second.export_for_ipc().serialize());
    peer.send(whole.slice(0, 0).export_for_ipc().serialize());
    peer.await();
    CHECK_SAME(plus_one(second), counting(kCount, 2));
    second.copy_from_host(counting(kCount, 100));
    peer.send();
    CHECK_SAME(neighbour.to_vector(), counting(5));
  }
}

BOOST_AUTO_TEST_CASE(a_handle_opens_any_number_of_times) {
  const Buffer buffer = Context().buffer_from_data(counting(kCount));
  Peer("ipc_peers/opens_twice").send(buffer.export_for_ipc().serialize());
  CHECK_SAME(plus_one(buffer), counting(kCount, 1));
}

BOOST_AUTO_TEST_CASE(an_exported_buffer_is_still_freed) {
  const std::size_t before = Context().bytes_allocated();
  BOOST_TEST(Context().new_buffer(100).export_for_ipc().size() == 100U);
  BOOST_TEST(Context().bytes_allocated() == before);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_shared) {
  const Buffer buffer = Context().new_buffer(8);
  CHECK_THROWS(StateError, (void)Context().open_ipc_buffer(buffer.export_for_ipc()), "process that exported it");
  CHECK_THROWS(ValueError, (void)Buffer(HostBuffer(8)).export_for_ipc(), "device-only");
  CHECK_THROWS(ValueError, (void)Buffer(DeviceArray<int>(2, Memory::Managed)).export_for_ipc(), "device-only");
}

BOOST_AUTO_TEST_CASE(a_handle_is_stale_once_its_exporter_has_ended) {
  const std::vector<std::uint8_t> bytes = Peer("ipc_peers/exports_and_ends").receive();
  CHECK_THROWS(ValueError, (void)Context().open_ipc_buffer(IpcMemHandle::parse(bytes)), "open_ipc_buffer", "stale");
  BOOST_TEST(device_works());
}

BOOST_AUTO_TEST_CASE(a_damaged_handle_is_refused) {
  const Buffer buffer = Context().new_buffer(8);
  std::vector<std::uint8_t> bytes = buffer.export_for_ipc().serialize();
  CHECK_SAME(IpcMemHandle::parse(bytes).serialize(), bytes);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    CHECK_THROWS(ValueError, IpcMemHandle::parse({bytes.data(), i}), "IpcMemHandle");
    bytes[i] ^= 1;
    CHECK_THROWS(ValueError, IpcMemHandle::parse(bytes), "IpcMemHandle");
    bytes[i] ^= 1;
  }
  bytes.push_back(0);
  CHECK_THROWS(ValueError, IpcMemHandle::parse(bytes), "corrupt");
}

BOOST_AUTO_TEST_SUITE_END()
