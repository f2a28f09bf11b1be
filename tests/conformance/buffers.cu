// Contexts, byte buffers, and their readers and writers.
#include <thread>

#include "tests/conformance/support.hpp"

using namespace conformance;
using namespace simcu;

namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes ramp(std::size_t count, std::uint8_t first = 0) { return counting<std::uint8_t>(count, first); }

Buffer ramp_buffer(std::size_t count) { return Context().buffer_from_data(ramp(count)); }

__global__ void add_ten(std::uint8_t* bytes) { bytes[threadIdx.x] += 10; }
__global__ void store_length(View<std::uint8_t, 1> bytes) { bytes(0) = static_cast<std::uint8_t>(bytes.size()); }
__global__ void number_words(int* words) { words[threadIdx.x] = static_cast<int>(threadIdx.x); }

}  // namespace

BOOST_AUTO_TEST_SUITE(contexts)

BOOST_AUTO_TEST_CASE(a_device_has_one_context) {
  const Context context;
  BOOST_TEST(context.device_number() == 0);
  BOOST_TEST(context.handle() != 0U);
  BOOST_TEST(context.handle() == Context(0).handle());
  BOOST_CHECK(Context(0, context.handle()) == context);
  BOOST_CHECK(current_context() == context);
  CHECK_THROWS(ValueError, Context(-1), "device_number");
  CHECK_THROWS(ValueError, Context{device_count()}, "device_number");
  CHECK_THROWS(ValueError, Context(0, context.handle() + 8), "handle");
}

BOOST_AUTO_TEST_CASE(a_scope_switches_the_device_of_one_thread) {
  const int last = device_count() - 1;
  {
    const DeviceScope scope(last);
    BOOST_TEST(current_context().device_number() == last);
    BOOST_TEST((current_context().handle() == Context().handle()) == (last == 0));
    BOOST_CHECK(Context().new_buffer(4).context() == Context());
    int other_threads = -1;
    std::thread([&] { other_threads = current_context().device_number(); }).join();
    BOOST_TEST(other_threads == 0);
  }
  BOOST_TEST(current_device() == 0);
  CHECK_THROWS(ValueError, DeviceScope{last + 1}, "no device");
}

BOOST_AUTO_TEST_CASE(synchronize_waits_for_every_stream) {
  const HostBuffer host(8);
  launch(number_words, {1, 2, Stream(StreamKind::NonBlocking)}, host);
  Context().synchronize();
  BOOST_TEST(reinterpret_cast<const int*>(host.data())[1] == 1);
}

BOOST_AUTO_TEST_CASE(bytes_allocated_counts_live_device_memory) {
  const Context context;
  const std::size_t before = context.bytes_allocated();
  std::optional<Buffer> part;
  {
    const Buffer buffer = context.new_buffer(1001);
    const DeviceArray<float> array(10);
    const HostBuffer pinned(64);
    const DeviceArray<float> managed(10, Memory::Managed);
    const Buffer foreign = context.foreign_buffer(buffer.data(), 100);
    part = buffer.slice(1, 2);
    BOOST_TEST(context.bytes_allocated() == before + 1041);
  }
  BOOST_TEST(context.bytes_allocated() == before + 1001);
  part.reset();
  BOOST_TEST(context.bytes_allocated() == before);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(buffers)

BOOST_AUTO_TEST_CASE(new_buffers) {
  const Buffer buffer = Context().new_buffer(12);
  BOOST_TEST(buffer.size() == 12U);
  BOOST_TEST(buffer.address() != 0U);
  BOOST_TEST(!buffer.array().is_host_accessible());
  const Buffer empty = Context().new_buffer(0);
  BOOST_TEST(empty.address() == 0U);
  BOOST_TEST(empty.to_vector().empty());
  BOOST_TEST(empty.copy_from_host(ramp(3)) == 0U);
  BOOST_TEST(empty.copy_from_device(buffer) == 0U);
  CHECK_THROWS(ValueError, (void)Context().new_buffer(-1), "new_buffer", "-1");
  CHECK_THROWS(OutOfMemory, (void)Context().new_buffer(std::int64_t{1} << 50), "out of memory");
}

BOOST_AUTO_TEST_CASE(buffer_from_data_copies_a_part) {
  const Context context;
  const auto check = [&](const auto& source) {
    CHECK_SAME(context.buffer_from_data(source).to_vector(), ramp(8));
    CHECK_SAME(context.buffer_from_data(source, 5).to_vector(), {5, 6, 7});
    CHECK_SAME(context.buffer_from_data(source, 2, 2).to_vector(), {2, 3});
    BOOST_TEST(context.buffer_from_data(source, 8).size() == 0U);
    CHECK_THROWS(ValueError, (void)context.buffer_from_data(source, 9), "offset argument is out-of-range");
    CHECK_THROWS(ValueError, (void)context.buffer_from_data(source, -1), "offset argument is out-of-range");
    CHECK_THROWS(ValueError, (void)context.buffer_from_data(source, 2, 7), "requested larger slice than available");
    CHECK_THROWS(ValueError, (void)context.buffer_from_data(source, 2, -2), "negative");
  };
  const Buffer on_device = ramp_buffer(8);
  check(ramp(8));
  check(on_device);
  BOOST_TEST(context.buffer_from_data(on_device).address() != on_device.address());
  BOOST_TEST(context.buffer_from_data(counting(3)).size() == 12U);
}

BOOST_AUTO_TEST_CASE(copies_to_the_host) {
  const Buffer buffer = ramp_buffer(8);
  CHECK_SAME(buffer.to_vector(6), {6, 7});
  CHECK_SAME(buffer.to_vector(1, 2), {1, 2});
  Bytes host(4, 99);
  BOOST_TEST(buffer.copy_to_host(host, 6) == 2U);
  CHECK_SAME(host, {6, 7, 99, 99});
  BOOST_TEST(buffer.copy_to_host(host, 1) == 4U);
  BOOST_TEST(buffer.copy_to_host(host, 8) == 0U);
  CHECK_THROWS(ValueError, buffer.copy_to_host(host, 6, 3), "requested more to copy than available");
  CHECK_THROWS(ValueError, (void)buffer.to_vector(0, 9), "requested more to copy than available");
  CHECK_THROWS(ValueError, buffer.copy_to_host(host, 0, 5), "does not fit into host buffer");
  CHECK_THROWS(ValueError, buffer.copy_to_host(host, 9), "position argument is out-of-range");
  CHECK_THROWS(ValueError, buffer.copy_to_host(host, -1), "position argument is out-of-range");
  CHECK_THROWS(ValueError, buffer.copy_to_host(host_array(std::as_const(host))), "read-only");
  CHECK_THROWS(ValueError, buffer.copy_to_host({nullptr, 4}), "null");
  CHECK_SAME(host, {1, 2, 3, 4});
}

BOOST_AUTO_TEST_CASE(copies_into_a_buffer) {
  const auto check = [](const auto& copy) {
    const Buffer buffer = ramp_buffer(6);
    BOOST_TEST(copy(buffer, 1, 2) == 2U);
    BOOST_TEST(copy(buffer, 5, std::nullopt) == 1U);
    BOOST_TEST(copy(buffer, 6, std::nullopt) == 0U);
    CHECK_THROWS(ValueError, copy(buffer, 0, 5), "requested more to copy than available", "source");
    CHECK_THROWS(ValueError, copy(buffer, 4, 3), "requested more to copy than available", "buffer");
    CHECK_THROWS(ValueError, copy(buffer, 7, 0), "position argument is out-of-range");
    CHECK_THROWS(ValueError, copy(buffer, -1, 0), "position argument is out-of-range");
    CHECK_THROWS(ValueError, copy(buffer, 0, -2), "negative");
    CHECK_THROWS(ValueError, copy(Buffer(buffer.array().as_read_only()), 0, 1), "read-only");
    CHECK_SAME(buffer.to_vector(), {0, 50, 51, 3, 4, 50});
    BOOST_TEST(copy(buffer, 0, std::nullopt) == 4U);
  };
  const Bytes host = ramp(4, 50);
  check([&](const Buffer& to, int position, ByteCount count) { return to.copy_from_host(host, position, count); });
  const Context last(device_count() - 1);
  const Buffer source = last.buffer_from_data(host);
  BOOST_CHECK(source.context() == last);
  check([&](const Buffer& to, int position, ByteCount count) { return to.copy_from_device(source, position, count); });
  CHECK_THROWS(ValueError, source.copy_from_host(host_array(host.data(), {2}, {2})), "non-contiguous");
}

BOOST_AUTO_TEST_CASE(a_copy_may_overlap_its_source) {
  const Buffer buffer = ramp_buffer(6);
  buffer.copy_from_device(buffer, 2);
  CHECK_SAME(buffer.to_vector(), {0, 1, 0, 1, 2, 3});
}

BOOST_AUTO_TEST_CASE(slices_share_memory) {
  const Buffer buffer = ramp_buffer(8);
  BOOST_TEST(buffer.slice(3).address() == buffer.address() + 3);
  CHECK_SAME(buffer.slice(6, 100).to_vector(), {6, 7});
  CHECK_SAME(buffer[Slice(-3, -1)].to_vector(), {5, 6});
  BOOST_TEST(buffer.slice(8).size() == 0U);
  buffer.slice(2, 4).slice(1).copy_from_host(Bytes{42});
  BOOST_TEST(buffer[3] == 42);
  BOOST_TEST(buffer[-1] == 7);
  CHECK_THROWS(ValueError, (void)buffer.slice(9), "offset argument is out-of-range");
  CHECK_THROWS(ValueError, (void)buffer.slice(-1), "offset argument is out-of-range");
  CHECK_THROWS(ValueError, (void)buffer.slice(0, -1), "negative");
  CHECK_THROWS(IndexError, buffer[Slice(0, 4, 2)], "step");
  CHECK_THROWS(IndexError, buffer[8], "8");
  CHECK_THROWS(IndexError, buffer[-9], "-9");
}

BOOST_AUTO_TEST_CASE(a_buffer_over_an_array_is_in_memory_order) {
  const DeviceArray<std::uint8_t> matrix = to_device(ramp(6)).reshape({2, 3});
  CHECK_SAME(Buffer(matrix.transpose()).to_vector(), ramp(6));
  CHECK_SAME(Buffer(matrix(Slice({}, {}, -1), Slice({}, {}, -1))).to_vector(), ramp(6));
  CHECK_SAME(Buffer(matrix[1]).to_vector(), {3, 4, 5});
  CHECK_SAME(Buffer(to_device(ramp(2))).to_vector(), ramp(2));
  BOOST_TEST(Buffer(matrix).data() == static_cast<void*>(matrix.data()));
  const Array column = matrix(Slice(), 1);
  CHECK_THROWS(ValueError, Buffer{column}, "array data is non-contiguous");
  CHECK_THROWS(ValueError, Buffer{matrix.broadcast_to({2, 2, 3})}, "array data is non-contiguous");
  CHECK_SAME(Buffer::spanning(column).to_vector(), {1, 2, 3, 4});
}

BOOST_AUTO_TEST_CASE(an_array_over_a_buffer_starts_at_its_first_byte) {
  const Buffer buffer = Context().buffer_from_data(counting(6));
  BOOST_TEST(buffer.as_array<int>({2, 3}).at(1, 0) == 3);
  BOOST_TEST(buffer.as_array<int>({2, 3}, Order::F).at(1, 0) == 1);
  CHECK_SAME(buffer.slice(8).as_array<int>(2).to_vector(), {2, 3});
  BOOST_TEST(DeviceArray<int>(buffer.as_array(Layout(DType::of<int>(), {3}, Shape{-8}))).at(0) == 4);
  CHECK_THROWS(ValueError, (void)buffer.as_array<int>(7), "too small", "24", "28");
}

BOOST_AUTO_TEST_CASE(kernels_take_buffers) {
  const Buffer buffer = ramp_buffer(4);
  launch(add_ten, {1, 2}, buffer.slice(2));
  launch(store_length, {1, 1}, buffer);
  CHECK_SAME(buffer.to_vector(), {4, 1, 12, 13});
  CHECK_THROWS(ValueError, launch(add_ten, {1, 1}, Buffer(buffer.array().as_read_only())), "read-only");
  if (device_count() > 1) CHECK_THROWS(ValueError, launch(add_ten, {1, 1}, Context(1).new_buffer(1)), "device 1");
}

BOOST_AUTO_TEST_CASE(a_buffer_keeps_the_stream_of_its_array) {
  const Stream stream(StreamKind::NonBlocking);
  const Buffer buffer(ramp_buffer(2).array().bind(stream));
  launch(add_ten, {1, 2}, buffer);
  CHECK_SAME(Context().buffer_from_data(buffer).to_vector(), {10, 11});
}

BOOST_AUTO_TEST_CASE(foreign_memory_is_held_and_never_freed) {
  const Context context;
  void* memory = nullptr;
  REQUIRE_CUDA(cudaMalloc(&memory, 8));
  auto owner = std::make_shared<int>();
  const std::weak_ptr<int> watch = owner;
  {
    const Buffer part = context.foreign_buffer(memory, 8, std::move(owner)).slice(4);
    part.copy_from_host(ramp(4));
    launch(add_ten, {1, 4}, part);
    BOOST_TEST(!watch.expired());
  }
  BOOST_TEST(watch.expired());
  CHECK_SAME(context.foreign_buffer(memory, 8).to_vector(4), ramp(4, 10));
  BOOST_TEST(context.get_device_address(memory) == memory);
  CHECK_THROWS(ValueError, (void)context.foreign_buffer(memory, 1 << 30), "past the end");
  CHECK_THROWS(ValueError, (void)context.foreign_buffer(memory, -1), "negative");
  REQUIRE_CUDA(cudaFree(memory));
}

BOOST_AUTO_TEST_CASE(ordinary_host_memory_is_not_foreign_memory) {
  Bytes host(8);
  BOOST_TEST(Context().foreign_buffer(nullptr, 0).size() == 0U);
  CHECK_THROWS(ValueError, (void)Context().foreign_buffer(nullptr, 8), "cannot reach");
  CHECK_THROWS(ValueError, (void)Context().foreign_buffer(host.data(), 8), "cannot reach");
  CHECK_THROWS(ValueError, (void)Context().get_device_address(host.data()), "cannot reach");
}

BOOST_AUTO_TEST_CASE(the_host_and_kernels_share_a_host_buffer) {
  const HostBuffer host(4);
  std::iota(host.begin(), host.end(), 0);
  launch(add_ten, {1, 4}, host);
  launch(store_length, {1, 1}, host);
  synchronize();
  CHECK_SAME(Bytes(host.begin(), host.end()), {4, 11, 12, 13});
  BOOST_TEST(Buffer(host).address() == host.address());
  BOOST_TEST(Context().foreign_buffer(Context().get_device_address(host.data() + 1), 3)[0] == 11);
  ramp_buffer(4).copy_to_host(host);
  BOOST_TEST(host.data()[3] == 3);
  BOOST_TEST(HostBuffer(0).size() == 0U);
  CHECK_THROWS(ValueError, HostBuffer(-1), "negative");
  CHECK_THROWS(ValueError, HostBuffer(1, device_count()), "no device");
}

BOOST_AUTO_TEST_CASE(a_reader_is_short_at_the_end) {
  const Buffer buffer = ramp_buffer(8);
  BufferReader reader(buffer);
  BOOST_TEST(reader.size() == 8U);
  CHECK_SAME(reader.read(3), {0, 1, 2});
  BOOST_TEST(reader.read_buffer(2).address() == buffer.address() + 3);
  CHECK_SAME(reader.read(100), {5, 6, 7});
  BOOST_TEST(reader.read().empty());
  BOOST_TEST(reader.seek(-2, Whence::End) == 6);
  BOOST_TEST(reader.seek(-1, Whence::Current) == 5);
  CHECK_THROWS(IoError, reader.seek(9), "seek");
  CHECK_THROWS(IoError, reader.seek(-6, Whence::Current), "seek");
  CHECK_THROWS(IoError, reader.seek(INT64_MAX, Whence::End), "seek");
  CHECK_THROWS(ValueError, reader.read(-1), "negative");
  BOOST_TEST(reader.tell() == 5);
  BOOST_TEST(reader.read_buffer().size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_writer_stays_inside_its_buffer) {
  const Buffer buffer = ramp_buffer(6);
  BufferWriter writer(buffer);
  writer.write(Bytes{10, 11});
  writer.write_at(4, Bytes{14});
  CHECK_THROWS(IoError, writer.write(Bytes{1, 2}), "write", "outside");
  CHECK_THROWS(IoError, writer.write_at(6, Bytes{1}), "write_at", "outside");
  CHECK_THROWS(IoError, writer.write_at(-1, Bytes{1}), "write_at", "outside");
  CHECK_THROWS(IoError, writer.seek(7), "seek");
  BOOST_TEST(writer.tell() == 5);
  CHECK_SAME(buffer.to_vector(), {10, 11, 2, 3, 14, 5});
  writer.close();
  writer.close();
  CHECK_THROWS(ValueError, writer.write(Bytes{1}), "closed");
  CHECK_THROWS(ValueError, BufferWriter{Buffer(buffer.array().as_read_only())}, "read-only");
}

BOOST_AUTO_TEST_CASE(staged_writes_wait_until_full_flushed_moved_or_closed) {
  const std::function<void(std::optional<BufferWriter>&)> endings[] = {
      [](auto& writer) { writer->write(Bytes{2, 3}); },
      [](auto& writer) { writer->flush(); },
      [](auto& writer) { writer->seek(5); },
      [](auto& writer) { writer->set_buffer_size(0); },
      [](auto& writer) { writer->close(); },
      [](auto& writer) { writer.reset(); },
  };
  for (const auto& end : endings) {
    const Buffer buffer = ramp_buffer(6);
    std::optional<BufferWriter> writer(buffer);
    BOOST_TEST(writer->buffer_size() == 0U);
    CHECK_THROWS(ValueError, writer->set_buffer_size(-1), "negative");
    writer->set_buffer_size(4);
    writer->write(Bytes{10});
    writer->write(Bytes{11});
    BOOST_TEST(writer->num_bytes_buffered() == 2U);
    BOOST_TEST(writer->tell() == 2);
    CHECK_SAME(buffer.to_vector(), ramp(6));
    end(writer);
    BOOST_CHECK(!writer || writer->num_bytes_buffered() == 0);
    CHECK_SAME(buffer.to_vector(), {10, 11, 2, 3, 4, 5});
  }
}

BOOST_AUTO_TEST_SUITE_END()
