import gc
import pickle
import threading
import weakref

import numpy as np
import pytest
import simcu
from support import Foreign, address, raises, ramp, run_python, same

DATA = bytes(range(10))


@pytest.fixture
def buffer(context):
    return context.buffer_from_data(DATA)


def test_contexts(context):
    assert context.device_number == 0 and context.handle == simcu.current_context().handle != 0
    assert simcu.Context(0, context.handle).handle == context.handle
    assert simcu.Context.get_num_devices() == len(simcu.gpus) == len(list(simcu.gpus))
    for number in (-1, len(simcu.gpus), 1 << 40):
        with raises(ValueError, "device_number"):
            simcu.Context(number)
    with raises(IndexError):
        simcu.gpus[len(simcu.gpus)]


@pytest.mark.skipif(len(simcu.gpus) < 2, reason="needs two devices")
def test_switching_devices_is_for_a_block_and_a_thread(buffer):
    seen = []
    with simcu.gpus[1]:
        assert simcu.current_context().device_number == simcu.device_array(1).context.device_number == 1
        thread = threading.Thread(target=lambda: seen.append(simcu.current_context().device_number))
        thread.start()
        thread.join()
    assert seen == [0] and simcu.current_context().device_number == 0
    far = simcu.Context(1).new_buffer(10)
    assert far.copy_from_device(buffer) == 10 and far.to_pybytes() == DATA
    assert far.context.handle != buffer.context.handle


def test_bytes_allocated(context):
    gc.collect()
    before = context.bytes_allocated
    buffer, d = context.new_buffer(100), simcu.device_array(3, "f4")
    others = [buffer[10:], d[1:], context.foreign_buffer(buffer.address, 5, buffer), simcu.mapped_array(9)]
    del buffer, d
    assert context.bytes_allocated == before + 112
    others.clear()
    assert context.bytes_allocated == before


def test_new_buffer(context):
    buffer = context.memalloc(5)
    assert isinstance(buffer, simcu.CudaBuffer) and buffer.size == len(buffer) == 5 and buffer.address != 0
    assert buffer.context == context and context.new_buffer(0).to_pybytes() == b""
    with raises(ValueError):
        context.new_buffer(-1)
    with raises(TypeError):
        simcu.CudaBuffer()
    with raises(BufferError):
        memoryview(buffer)


def test_buffer_from_data(context, buffer):
    for data in (DATA, bytearray(DATA), memoryview(DATA), np.frombuffer(DATA, ">u2"), buffer):
        assert context.buffer_from_data(data).to_pybytes() == DATA
        assert context.buffer_from_data(data, 2, 3).to_pybytes() == DATA[2:5]
        for offset in (-1, 11):
            with raises(ValueError, "offset argument is out-of-range"):
                context.buffer_from_data(data, offset)
        with raises(ValueError, "requested larger slice than available"):
            context.buffer_from_data(data, 8, 3)
    assert context.buffer_from_data(buffer).address != buffer.address
    with raises(TypeError, "bytes-like"):
        context.buffer_from_data("text")


def test_buffer_from_object(context):
    d = simcu.to_device(ramp(2, 3))
    for operand in (d, d.T, d[::-1], Foreign(d)):
        view = context.buffer_from_object(operand)
        assert view.address == address(d) and view.to_pybytes() == ramp(2, 3).tobytes()
    with raises(ValueError, "array data is non-contiguous"):
        context.buffer_from_object(d[:, ::2])
    for other in (ramp(2), DATA):
        with raises(TypeError, "cannot create device buffer view"):
            context.buffer_from_object(other)
    del d, operand
    gc.collect()
    assert view.to_pybytes() == ramp(2, 3).tobytes()


def test_foreign_buffer_holds_its_base(context, buffer):
    base = Foreign(buffer)
    alive = weakref.ref(base)
    view = context.foreign_buffer(buffer.address + 2, 3, base)[1:]
    del base
    assert alive() and view.to_pybytes() == DATA[3:5]
    del view
    assert not alive() and buffer.to_pybytes() == DATA
    assert context.foreign_buffer(0, 0).size == 0
    assert context.get_device_address(buffer.address) == buffer.address
    pageable = ramp(4)
    for call in (context.get_device_address, lambda at: context.foreign_buffer(at, 4)):
        with raises(ValueError, "cannot reach"):
            call(pageable.ctypes.data)


def test_copy_to_host(buffer):
    assert type(buffer.copy_to_host()) is bytearray and buffer.copy_to_host(2, 3) == DATA[2:5]
    target = bytearray(4)
    assert buffer.copy_to_host(1, buf=target) is target and target == DATA[1:5]
    with raises(ValueError, "requested more to copy than available"):
        buffer.copy_to_host(8, 3)
    with raises(ValueError, "does not fit into host buffer"):
        buffer.copy_to_host(0, 5, target)
    with raises(ValueError, "read-only"):
        buffer.copy_to_host(buf=bytes(10))
    for position in (-1, 11):
        with raises(ValueError, "position argument is out-of-range"):
            buffer.copy_to_host(position)


@pytest.mark.parametrize("side", ["host", "device"])
def test_copies_into_a_buffer(context, buffer, side):
    copy = getattr(buffer, f"copy_from_{side}")
    source = b"abcd" if side == "host" else context.buffer_from_data(b"abcd")
    assert (copy(source), copy(source, 8), copy(source, 5, 1), copy(source, 10)) == (4, 2, 1, 0)
    for position, nbytes in ((0, 5), (8, 3)):
        with raises(ValueError, "requested more to copy than available"):
            copy(source, position, nbytes)
    for position in (-1, 11):
        with raises(ValueError, "position argument is out-of-range"):
            copy(source, position)
    assert buffer.to_pybytes() == b"abcd\4a\6\7ab"


def test_sources_must_be_of_the_right_kind(buffer):
    with raises(ValueError, "non-contiguous"):
        buffer.copy_from_host(memoryview(DATA)[::2])
    with raises(TypeError, "CudaBuffer"):
        buffer.copy_from_device(DATA)


def test_slices(buffer):
    assert buffer.slice(2, 3).address == buffer[2:5].address == buffer.address + 2
    assert buffer.slice(8, 99).to_pybytes() == buffer[-2:].to_pybytes() == DATA[8:]
    assert buffer.slice(10).size == buffer[5:2].size == 0
    assert type(buffer[3]) is int and (buffer[3], buffer[-1]) == (3, 9)
    for offset in (-1, 11):
        with raises(ValueError, "offset argument is out-of-range"):
            buffer.slice(offset)
    for key in (10, -11, 1 << 70, slice(None, None, 2), slice(None, None, -1)):
        with raises(IndexError):
            buffer[key]


def test_host_buffers(context, kernel):
    host = simcu.new_host_buffer(16)
    assert isinstance(host, simcu.HostBuffer) and host.size == 16 and context.get_device_address(host.address)
    memoryview(host)[:] = ramp(4).tobytes()
    kernel("scale")[1, 4](host, 2, 4)
    context.synchronize()
    same(np.frombuffer(host, "f4"), 2 * ramp(4))
    assert context.buffer_from_object(host).address == host.address
    assert bytes(simcu.new_host_buffer(0)) == b""


def test_another_process_shares_a_buffer(context, buffer):
    handle = buffer[2:].export_for_ipc()
    assert simcu.IpcMemHandle.from_buffer(handle.serialize()).serialize() == handle.serialize()
    program = """
        import pickle, sys, simcu
        shared = simcu.Context().open_ipc_buffer(pickle.loads(bytes.fromhex(sys.argv[1])))
        print(shared.to_pybytes().hex())
        shared.copy_from_host(b"hi")
    """
    done = run_python(program, pickle.dumps(handle).hex())
    assert (done.returncode, done.stdout.strip()) == (0, DATA[2:].hex()), done.stderr
    assert buffer.to_pybytes() == DATA[:2] + b"hi" + DATA[4:]
    with raises(RuntimeError):
        context.open_ipc_buffer(handle)
    with raises(ValueError):
        simcu.IpcMemHandle.from_buffer(b"nonsense")


def test_reader(buffer):
    reader = simcu.BufferReader(buffer)
    assert (reader.size(), reader.read(3), reader.tell()) == (10, DATA[:3], 3)
    assert reader.read_buffer(2).address == buffer.address + 3
    assert (reader.read(99), reader.read(), reader.read_buffer(1).size) == (DATA[5:], b"", 0)
    assert (reader.seek(1), reader.seek(2, 1), reader.seek(-2, 2), reader.read()) == (1, 3, 8, DATA[8:])


def test_writer(buffer):
    writer = simcu.BufferWriter(buffer)
    assert writer.buffer_size == 0
    writer.write(b"ab")
    writer.writeat(8, b"yz")
    assert writer.tell() == 10
    for call in (lambda: writer.write(b"!"), lambda: writer.seek(11), lambda: writer.writeat(9, b"!!")):
        with raises(OSError):
            call()
    assert buffer.to_pybytes() == b"ab" + DATA[2:8] + b"yz"


@pytest.mark.parametrize(
    "release", [lambda w: w.write(b"cd"), lambda w: w.flush(), lambda w: w.seek(0), lambda w: w.close()]
)
def test_writer_stages_until_full_flushed_moved_or_closed(buffer, release):
    writer = simcu.BufferWriter(buffer)
    writer.buffer_size = 4
    writer.write(b"ab")
    assert writer.num_bytes_buffered == 2 and buffer.to_pybytes() == DATA
    release(writer)
    assert writer.num_bytes_buffered == 0 and buffer.to_pybytes()[:2] == b"ab"
