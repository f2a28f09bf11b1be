"""Dtypes, allocation and metadata."""

import gc

import numpy as np
import pytest
import simcu
from support import NUMERIC, PARTICLE, STORED, Foreign, address, raises, ramp, same

ALLOCATORS = [simcu.device_array, simcu.mapped_array, simcu.managed_array, simcu.pinned_array]


def sample(dtype):
    host = np.zeros(4, dtype)
    (host["mass"] if dtype.names else host)[:] = np.arange(4).astype("f8" if dtype.names else dtype)
    return host


@pytest.mark.parametrize("dtype", NUMERIC + STORED, ids=str)
def test_every_dtype_is_stored_copied_and_indexed(dtype):
    host = sample(dtype)
    d = simcu.to_device(host)
    assert d.dtype == dtype and d.itemsize == dtype.itemsize
    same(d, host)
    same(d[::-2].copy(), host[::-2])
    d[0] = host[3]
    same(d[:1], host[3:])


@pytest.mark.parametrize("dtype", STORED, ids=str)
def test_stored_dtypes_have_no_operators(dtype):
    d = simcu.to_device(sample(dtype))
    for operation in (lambda: d + d, lambda: d == d, lambda: d == "1", lambda: -d, d.sum):
        with raises(TypeError):
            operation()


@pytest.mark.parametrize("dtype", [object, ">f4", np.longdouble, [("a", ">i4")], [("a", object)]], ids=str)
def test_dtypes_that_cannot_be_mapped(dtype):
    with raises(ValueError, "Could not map dtype"):
        simcu.device_array(2, dtype)
    with raises(ValueError, "Could not map dtype"):
        simcu.to_device(np.zeros(2, dtype))


@pytest.mark.parametrize("allocate", ALLOCATORS)
def test_shapes_orders_and_strides(allocate):
    assert (allocate(3).shape, allocate(3).dtype) == ((3,), np.float64)
    assert allocate([np.int32(2), 3], "i2").strides == (6, 2)
    assert allocate((2, 3), "i2", order="F").strides == (2, 4)
    assert allocate((2, 3), "i2", strides=(16, 4), order="F").strides == (16, 4)
    assert allocate(()).shape == ()
    assert allocate((0, 3)).shape == (0, 3)


@pytest.mark.parametrize("allocate", ALLOCATORS)
def test_bad_layouts(allocate):
    for shape in (2.0, (2, 3.0), "ab"):
        with raises(TypeError, "must be an integer"):
            allocate(shape)
    for bad in ({"shape": -1}, {"shape": 2, "order": "K"}, {"shape": (2, 3), "strides": (8,)}, {"shape": 1 << 70}):
        with raises(ValueError):
            allocate(**bad)


def test_out_of_memory_leaves_the_device_usable():
    with raises(MemoryError):
        simcu.device_array(1 << 45, "u1")
    same(simcu.to_device(ramp(2)), ramp(2))


def test_kinds_of_memory():
    assert not simcu.device_array(2).is_host_accessible
    assert simcu.mapped_array(2, portable=True, wc=True).is_host_accessible
    assert simcu.managed_array(2, attach_global=False).is_host_accessible


def test_pinned_array_is_a_plain_ndarray_that_the_device_knows(context):
    host = simcu.pinned_array(4, "f4")
    assert type(host) is np.ndarray
    tail = host[2:]
    del host
    gc.collect()
    tail[:] = 7
    assert context.get_device_address(tail.ctypes.data) != 0
    same(simcu.to_device(tail), np.full(2, 7, "f4"))


@pytest.mark.parametrize("like", [simcu.device_array_like, simcu.mapped_array_like, simcu.pinned_array_like])
def test_like_orders_axes_as_numpy_does(like):
    host = ramp(2, 3, 4)
    d = simcu.to_device(host)
    for view in (lambda a: a, lambda a: a.T, lambda a: a.transpose((1, 0, 2))[:, ::-1, ::2]):
        expected = np.empty_like(view(host))
        for source in (view(host), view(d), Foreign(view(d))):
            made = like(source)
            assert (made.shape, made.dtype, made.strides) == (expected.shape, expected.dtype, expected.strides)


def test_creation_binds_to_a_stream(stream):
    assert simcu.device_array(2).stream == 0
    for allocate in ALLOCATORS[:3]:
        assert allocate(2, stream=stream).stream == stream
    assert simcu.device_array_like(ramp(2), stream).stream == stream
    assert simcu.mapped_array_like(ramp(2), stream).stream == stream
    with raises(TypeError, "simcu.Stream or 0"):
        simcu.device_array(2, stream=5)


def test_constructor_allocates_or_views_a_buffer(context, stream):
    assert simcu.DeviceNDArray((2, 3), (4, 8), "f4", stream).is_f_contiguous()
    buffer = context.buffer_from_data(ramp(6))
    d = simcu.DeviceNDArray((2, 2), (8, 4), "f4", stream, gpu_data=buffer)
    assert address(d) == buffer.address and d.stream == stream
    same(d, ramp(2, 2))
    with raises(ValueError, "too small"):
        simcu.DeviceNDArray(7, 4, "f4", gpu_data=buffer)
    with raises(TypeError, "CudaBuffer"):
        simcu.DeviceNDArray(1, 4, "f4", gpu_data=b"1234")


def test_pinned_locks_memory_inside_the_block(context):
    a, b = ramp(2048), ramp(2048)
    with simcu.pinned(a, b):
        assert context.get_device_address(a.ctypes.data) and context.get_device_address(b.ctypes.data)
    with raises(ValueError, "non-contiguous buffer"), simcu.pinned(a, b[::2]):
        pass
    with raises(ValueError, "cannot reach"):
        context.get_device_address(a.ctypes.data)


def test_mapped_shares_memory_until_the_block_ends(kernel, stream):
    host = ramp(4)
    with simcu.mapped(host, stream=stream) as m:
        assert m.stream == stream and m.is_host_accessible
        view = m[1:]
        kernel("scale")[1, 4](m, 2, 4)
    same(host, 2 * ramp(4))
    assert m.shape == (4,)
    for touch in (m.copy_to_host, lambda: view[0], lambda: np.asarray(m), lambda: m + 1, lambda: m.fill(0)):
        with raises(RuntimeError, "has ended"):
            touch()


def test_mapped_gives_a_list_and_its_host_views_keep_the_memory():
    with simcu.mapped(ramp(4096), ramp(2, 3)) as arrays:
        assert isinstance(arrays, list)
        same(arrays[1], ramp(2, 3))
        kept = arrays[0].to_host()
    del arrays
    gc.collect()
    np.ones(4096, "f4")
    same(kept, ramp(4096))


def test_metadata(context):
    d = simcu.device_array((4, 6), "f4")[:, ::2]
    assert type(d.shape) is tuple and type(d.strides) is tuple and isinstance(d.dtype, np.dtype)
    assert (d.shape[-1], d.strides, d.ndim, d.size, d.itemsize, d.nbytes, len(d)) == (3, (24, 8), 2, 12, 4, 48, 4)
    assert d.alloc_size == d.gpu_data.size == 92
    assert d.gpu_data.address == address(d) and d.context.handle == context.handle
    for text in (repr(d), str(d)):
        assert "(4, 3)" in text and "float32" in text
    with raises(TypeError):
        len(simcu.device_array(()))
    with raises(AttributeError):
        d.cumsum  # noqa: B018


@pytest.mark.parametrize("key", [np.s_[:], np.s_[:1], np.s_[:, :1], np.s_[::2], np.s_[:0], np.s_[:, None]], ids=str)
def test_contiguity_flags(key):
    for order in "CF":
        host = ramp(3, 4, order=order)
        d, flags = simcu.to_device(host)[key], host[key].flags
        assert d.flags["C_CONTIGUOUS"] == d.is_c_contiguous() == flags.c_contiguous
        assert d.flags["F_CONTIGUOUS"] == d.is_f_contiguous() == flags.f_contiguous


def test_predicates(context):
    d = simcu.device_array(2, PARTICLE)
    for own in (d, d[0]):
        assert simcu.is_cuda_ndarray(own) and simcu.is_cuda_array(own)
        simcu.require_cuda_ndarray(own)
    for other in (Foreign(d), context.new_buffer(1), simcu.Image(width=1, height=1)):
        assert simcu.is_cuda_array(other) and not simcu.is_cuda_ndarray(other)
    assert not simcu.is_cuda_array(ramp(2))
    with raises(ValueError):
        simcu.require_cuda_ndarray(ramp(2))
