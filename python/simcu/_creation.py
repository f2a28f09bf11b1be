"""Allocating arrays, and lending host memory to the device."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arrays import DeviceNDArray
from ._host import NDArray, ShapeLike, host_array, layout_of, ndarray_of
from ._operands import device_operand
from ._streams import StreamLike, native_stream


def _allocate(layout: _core.Layout, dtype: DTypeLike, memory: str, stream: StreamLike) -> DeviceNDArray:
    return DeviceNDArray._of(_core.allocate(layout, memory, native_stream(stream)), np.dtype(dtype))


def _like(other: Any) -> tuple[_core.Layout, np.dtype[Any]]:
    if (device := device_operand(other, sync=False)) is not None:
        return _core.Layout.like(device.array), device.dtype
    host = np.asarray(other)
    return _core.Layout.like(host_array(host)), host.dtype


def device_array(
    shape: ShapeLike,
    dtype: DTypeLike = np.float64,
    strides: ShapeLike | None = None,
    order: str = "C",
    stream: StreamLike = 0,
) -> DeviceNDArray:
    """An uninitialised array in device-only memory. `strides` are in bytes, and override `order`."""
    return _allocate(layout_of(shape, dtype, strides, order), dtype, "device", stream)


def mapped_array(
    shape: ShapeLike,
    dtype: DTypeLike = np.float64,
    strides: ShapeLike | None = None,
    order: str = "C",
    stream: StreamLike = 0,
    portable: bool = False,
    wc: bool = False,
) -> DeviceNDArray:
    """An uninitialised array in page-locked host memory that kernels can use. `portable` and `wc` change nothing."""
    return _allocate(layout_of(shape, dtype, strides, order), dtype, "mapped", stream)


def managed_array(
    shape: ShapeLike,
    dtype: DTypeLike = np.float64,
    strides: ShapeLike | None = None,
    order: str = "C",
    stream: StreamLike = 0,
    attach_global: bool = True,
) -> DeviceNDArray:
    """An uninitialised array in managed memory. Every stream may use it, whatever `attach_global` is."""
    return _allocate(layout_of(shape, dtype, strides, order), dtype, "managed", stream)


def pinned_array(
    shape: ShapeLike, dtype: DTypeLike = np.float64, strides: ShapeLike | None = None, order: str = "C"
) -> NDArray:
    """An uninitialised ndarray in page-locked memory, which asynchronous copies use in place."""
    return ndarray_of(_core.pinned_array(layout_of(shape, dtype, strides, order)), np.dtype(dtype))


def device_array_like(a: Any, stream: StreamLike = 0) -> DeviceNDArray:
    """A `device_array` with the shape, dtype and order of axes of a host or device array."""
    return _allocate(*_like(a), "device", stream)


def mapped_array_like(a: Any, stream: StreamLike = 0) -> DeviceNDArray:
    """A `mapped_array` with the shape, dtype and order of axes of a host or device array."""
    return _allocate(*_like(a), "mapped", stream)


def pinned_array_like(a: Any) -> NDArray:
    """A `pinned_array` with the shape, dtype and order of axes of a host or device array."""
    layout, dtype = _like(a)
    return ndarray_of(_core.pinned_array(layout), dtype)


def _lend(array: NDArray, begin: Callable[[_core.HostArray], _core.Scope], scopes: ExitStack) -> _core.Scope:
    if not isinstance(array, np.ndarray):
        raise TypeError(f"only an ndarray can be pinned or mapped, not a {type(array).__name__}")
    scope = begin(host_array(array))
    scopes.callback(scope.close)
    return scope


@contextmanager
def pinned(*ndarrays: NDArray) -> Iterator[None]:
    """Page-locks contiguous ndarrays inside a block, whose end waits for the device."""
    with ExitStack() as scopes:
        for array in ndarrays:
            _lend(array, _core.Scope.pinned, scopes)
        yield


@contextmanager
def mapped(*ndarrays: NDArray, stream: StreamLike = 0) -> Iterator[Any]:
    """Gives an array over an ndarray's own memory, or a list for several. The block's end waits for the device."""
    queue = native_stream(stream)
    with ExitStack() as scopes:
        arrays = [
            DeviceNDArray._of(_lend(array, lambda host: _core.Scope.mapped(host, queue), scopes).array(), array.dtype)
            for array in ndarrays
        ]
        yield arrays[0] if len(arrays) == 1 else arrays
