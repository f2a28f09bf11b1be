// Contexts and byte buffers.
#include <simcu/buffer_io.hpp>
#include <simcu/context.hpp>

#include "python/native/binding.hpp"
#include "python/native/calls.hpp"

namespace simcu::python {
namespace {

nb::bytes bytes_of(const std::vector<std::uint8_t>& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

void bind_buffer(nb::module_& module) {
  nb::class_<Buffer>(module, "Buffer")
      .def(nb::init<const Array&>())
      .def_static("spanning", &Buffer::spanning)
      .def_static("on_host", [](std::int64_t size,
                                int device) { return queueing([&] { return Buffer(HostBuffer(size, device)); }); })
      .def("array", [](const Buffer& self) { return self.array(); })
      .def("as_array", [](const Buffer& self, const Layout& layout) { return self.as_array(layout); })
      .def("slice", &Buffer::slice)
      .def("range", [](const Buffer& self, std::int64_t start, std::int64_t stop,
                       std::int64_t step) { return self[Slice(start, stop, step)]; })
      .def("at", [](const Buffer& self, std::int64_t position) { return waiting([&] { return self[position]; }); })
      .def("to_bytes",
           [](const Buffer& self, std::int64_t position, ByteCount nbytes) {
             return bytes_of(waiting([&] { return self.to_vector(position, nbytes); }));
           })
      .def("copy_to_host",
           [](const Buffer& self, const HostArray& target, std::int64_t position, ByteCount nbytes) {
             return waiting([&] { return self.copy_to_host(target, position, nbytes); });
           })
      .def("copy_from_host",
           [](const Buffer& self, const HostArray& source, std::int64_t position, ByteCount nbytes) {
             return waiting([&] { return self.copy_from_host(source, position, nbytes); });
           })
      .def("copy_from_device",
           [](const Buffer& self, const Buffer& source, std::int64_t position, ByteCount nbytes) {
             return waiting([&] { return self.copy_from_device(source, position, nbytes); });
           })
      .def("export_for_ipc", [](const Buffer& self) { return waiting([&] { return self.export_for_ipc(); }); });

  nb::class_<IpcMemHandle>(module, "IpcMemHandle")
      .def_static("parse", [](const HostArray& bytes) { return IpcMemHandle::parse(bytes); })
      .def_prop_ro("size", &IpcMemHandle::size)
      .def("serialize", [](const IpcMemHandle& self) { return bytes_of(self.serialize()); });
}

void bind_context(nb::module_& module) {
  nb::class_<Context>(module, "Context")
      .def(nb::init<int, std::uintptr_t>())
      .def_prop_ro("device_number", &Context::device_number)
      .def_prop_ro("handle", &Context::handle)
      .def_prop_ro("bytes_allocated", &Context::bytes_allocated)
      .def("synchronize", [](const Context& self) { waiting([&] { self.synchronize(); }); })
      .def("new_buffer",
           [](const Context& self, std::int64_t size) { return queueing([&] { return self.new_buffer(size); }); })
      .def("buffer_from_data",
           [](const Context& self, const HostArray& data, std::int64_t offset, ByteCount size) {
             return waiting([&] { return self.buffer_from_data(HostBytes(data), offset, size); });
           })
      .def("buffer_from_data",
           [](const Context& self, const Buffer& data, std::int64_t offset, ByteCount size) {
             return waiting([&] { return self.buffer_from_data(data, offset, size); });
           })
      .def(
          "foreign_buffer",
          [](const Context& self, std::uintptr_t address, std::int64_t size, const nb::object& base) {
            const std::shared_ptr<void> kept = base.is_none() ? nullptr : share(base);
            return queueing([&] { return self.foreign_buffer(address_of(address), size, kept); });
          },
          nb::arg("address"), nb::arg("size"), nb::arg("base").none())
      .def("get_device_address",
           [](const Context& self, std::uintptr_t address) {
             return number_of(self.get_device_address(address_of(address)));
           })
      .def("open_ipc_buffer", [](const Context& self, const IpcMemHandle& handle) {
        return queueing([&] { return self.open_ipc_buffer(handle); });
      });
}

void bind_files(nb::module_& module) {
  nb::class_<BufferReader>(module, "BufferReader")
      .def(nb::init<Buffer>())
      .def("read",
           [](BufferReader& self, ByteCount nbytes) { return bytes_of(waiting([&] { return self.read(nbytes); })); })
      .def("read_buffer", &BufferReader::read_buffer)
      .def("seek", [](BufferReader& self, std::int64_t offset,
                      std::int8_t whence) { return self.seek(offset, static_cast<Whence>(whence)); })
      .def("tell", &BufferReader::tell)
      .def("size", &BufferReader::size);

  nb::class_<BufferWriter>(module, "BufferWriter")
      .def(nb::init<Buffer>())
      .def("write", [](BufferWriter& self, const HostArray& data) { waiting([&] { self.write(data); }); })
      .def("write_at", [](BufferWriter& self, std::int64_t position,
                          const HostArray& data) { waiting([&] { self.write_at(position, data); }); })
      .def("seek",
           [](BufferWriter& self, std::int64_t offset, std::int8_t whence) {
             return waiting([&] { return self.seek(offset, static_cast<Whence>(whence)); });
           })
      .def("tell", &BufferWriter::tell)
      .def("flush", [](BufferWriter& self) { waiting([&] { self.flush(); }); })
      .def("close", [](BufferWriter& self) { waiting([&] { self.close(); }); })
      .def("set_buffer_size",
           [](BufferWriter& self, std::int64_t size) { waiting([&] { self.set_buffer_size(size); }); })
      .def_prop_ro("is_closed", &BufferWriter::is_closed)
      .def_prop_ro("buffer_size", &BufferWriter::buffer_size)
      .def_prop_ro("num_bytes_buffered", &BufferWriter::num_bytes_buffered);
}

}  // namespace

void bind_buffers(nb::module_& module) {
  bind_buffer(module);
  bind_context(module);
  bind_files(module);
}

}  // namespace simcu::python
