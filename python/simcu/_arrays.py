"""Arrays and records."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, Self

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike

from . import _core
from ._buffers import Context, CudaBuffer
from ._host import ShapeLike, host_array, integer, integers, layout_of, native_dtype
from ._operands import Typed, device_operand
from ._operators import Axes, Operators
from ._residency import Downloadable, Resident
from ._streams import Stream, StreamLike, native_stream


class _Indexable(Downloadable):
    """What arrays and records share."""

    @classmethod
    def _of(cls, array: _core.Array, dtype: np.dtype[Any] | None = None) -> Self:
        self = cls.__new__(cls)
        self._array = array
        self._dtype = np.dtype(array.typestr) if dtype is None else dtype
        return self

    @property
    def strides(self) -> tuple[int, ...]:
        """The bytes from one element to the next, along each axis."""
        return self._array.strides

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return self._array.ndim

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._array.size

    @property
    def itemsize(self) -> int:
        """The bytes in one element."""
        return self._dtype.itemsize

    @property
    def alloc_size(self) -> int:
        """The bytes from the lowest element to the end of the highest."""
        return self._array.alloc_size

    @property
    def gpu_data(self) -> CudaBuffer:
        """The bytes that the elements span, gaps included."""
        return CudaBuffer._of(_core.Buffer.spanning(self._array))

    @property
    def context(self) -> Context:
        """The context of the device that holds the memory."""
        return Context(self._array.device)

    @property
    def stream(self) -> Stream | Literal[0]:
        """The stream that this is bound to, or 0."""
        return Stream._of(self._array.stream) if self._array.is_bound else 0

    def copy_to_device(self, src: Any, stream: StreamLike = 0) -> None:
        """Copies a host or device array of the same dtype and shape into this contiguous one."""
        device = device_operand(src)
        self._array.copy_to_device(device.array if device else host_array(np.asarray(src)), native_stream(stream))

    def _select(self, key: Any) -> Typed:
        if isinstance(key, str):
            member = self._array.field(key)
            return Typed(member, self._dtype[key].base)
        return Typed(self._array.index(key if isinstance(key, tuple) else (key,)), self._dtype)

    def _names_one_element(self, key: Any) -> bool:
        raise NotImplementedError

    def getitem(self, key: Any, stream: StreamLike = 0) -> Any:
        """`self[key]`, with the view bound to `stream`, or the element read on it."""
        array, dtype = self._select(key)
        if (queue := native_stream(stream)) is not None:
            array = array.bind(queue)
        if array.ndim or not self._names_one_element(key):
            return DeviceNDArray._of(array, dtype)
        record = DeviceRecord._of(array, dtype)
        return record.copy_to_host()[()] if dtype.names is None else record

    def setitem(self, key: Any, value: Any, stream: StreamLike = 0) -> None:
        """`self[key] = value`, on `stream`."""
        target, dtype = self._select(key)
        queue = native_stream(stream)
        if (device := device_operand(value)) is not None:
            return target.assign(device.array, queue)
        host = host_array(np.asarray(value, dtype))
        target.assign(host if host.ndim else _core.Scalar.typed(host), queue)

    def __getitem__(self, key: Any) -> Any:
        return self.getitem(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.setitem(key, value)

    def __copy__(self) -> Self:
        return self._of(self._array.copy("C"), self._dtype)


class DeviceRecord(_Indexable):
    """One element of a structured dtype, on the device. `record["name"]` reads or writes a field."""

    def __init__(self, dtype: DTypeLike, stream: StreamLike = 0) -> None:
        self._dtype = np.dtype(dtype)
        if self._dtype.names is None:
            raise TypeError(f"DeviceRecord: the dtype {self._dtype} has no fields")
        self._array = _core.allocate(layout_of((), dtype), "device", native_stream(stream))

    def _select(self, key: Any) -> Typed:
        if not isinstance(key, str):
            raise TypeError(f"a record takes the name of a field, not {key!r}")
        return super()._select(key)

    def _names_one_element(self, key: Any) -> bool:
        return True

    def __repr__(self) -> str:
        return f"DeviceRecord(dtype={self._dtype})"


class DeviceNDArray(_Indexable, Resident, Operators):
    """A strided array that kernels can use. `to_device` and `device_array` are the usual ways to make one.

    This constructor allocates, or views `gpu_data` from its first byte.
    """

    def __init__(
        self,
        shape: ShapeLike,
        strides: ShapeLike | None,
        dtype: DTypeLike,
        stream: StreamLike = 0,
        gpu_data: CudaBuffer | None = None,
    ) -> None:
        layout = layout_of(shape, dtype, strides)
        self._dtype = np.dtype(dtype)
        if gpu_data is None:
            self._array = _core.allocate(layout, "device", native_stream(stream))
        elif isinstance(gpu_data, CudaBuffer):
            self._array = gpu_data._native.as_array(layout).bind(native_stream(stream))
        else:
            raise TypeError(f"DeviceNDArray: gpu_data must be a CudaBuffer, not {type(gpu_data).__name__}")

    def _view(self, array: _core.Array) -> DeviceNDArray:
        return DeviceNDArray._of(array, self._dtype)

    def _result(self, array: _core.Array) -> DeviceNDArray:
        return DeviceNDArray._of(array)

    def _names_one_element(self, key: Any) -> bool:
        entries = key if isinstance(key, tuple) else (key,)
        return not any(entry is Ellipsis or isinstance(entry, str) for entry in entries)

    @property
    def flags(self) -> dict[str, bool]:
        """`C_CONTIGUOUS`, `F_CONTIGUOUS` and `WRITEABLE`, as in NumPy."""
        return {
            "C_CONTIGUOUS": self.is_c_contiguous(),
            "F_CONTIGUOUS": self.is_f_contiguous(),
            "WRITEABLE": not self._array.is_read_only,
        }

    def is_c_contiguous(self) -> bool:
        """Whether the elements are in row-major order with no gaps."""
        return self._array.is_c_contiguous

    def is_f_contiguous(self) -> bool:
        """Whether the elements are in column-major order with no gaps."""
        return self._array.is_f_contiguous

    def fill(self, value: Any) -> None:
        """`self[...] = value`."""
        self.setitem(..., value)

    def copy(self, order: str = "C") -> DeviceNDArray:
        """A new contiguous array in device-only memory."""
        return self._view(self._array.copy(str(order)))

    def astype(self, dtype: DTypeLike, casting: str = "unsafe", copy: bool = True) -> DeviceNDArray:
        """A converted copy; with `copy=False`, this array itself if it has the dtype."""
        dtype = np.dtype(dtype)
        if not copy and dtype == self._dtype:
            return self
        return DeviceNDArray._of(self._array.astype(native_dtype(dtype), str(casting)), dtype)

    @property
    def T(self) -> DeviceNDArray:
        """A view with the axes reversed."""
        return self.transpose()

    def transpose(self, axes: ShapeLike | None = None) -> DeviceNDArray:
        """A view with the axes in the order `axes`, or reversed."""
        return self._view(self._array.transpose(None if axes is None else integers(axes, "axes")))

    def reshape(self, *shape: Any, order: str = "C") -> DeviceNDArray:
        """A view with another shape, in which one length may be -1. NotImplementedError where that needs a copy."""
        return self._view(self._array.reshape(integers(shape[0] if len(shape) == 1 else shape, "shape"), str(order)))

    def ravel(self, order: str = "C") -> DeviceNDArray:
        """A 1-D view. NotImplementedError where that needs a copy."""
        return self.reshape(self.size, order=order)

    def squeeze(self, axis: Axes = None) -> DeviceNDArray:
        """A view without the axes of length 1, or without those in `axis`."""
        axes = None if axis is None else normalize_axis_tuple(axis, self.ndim, "squeeze")
        return self._view(self._array.squeeze(axes))

    def view(self, dtype: DTypeLike) -> DeviceNDArray:
        """The same bytes as another dtype. Another itemsize rescales the last axis."""
        dtype = np.dtype(dtype)
        return DeviceNDArray._of(self._array.view(native_dtype(dtype)), dtype)

    def split(self, section: int, stream: StreamLike = 0) -> Iterator[DeviceNDArray]:
        """Views of `section` elements each of a 1-D array with no gaps; the last may be shorter."""
        whole = self._array if native_stream(stream) is None else self._array.bind(native_stream(stream))
        return map(self._view, whole.split(integer(section, "split: section")))

    def bind(self, stream: StreamLike = 0) -> DeviceNDArray:
        """The same view, bound to `stream`; 0 unbinds it."""
        return self._view(self._array.bind(native_stream(stream)))

    def item(self) -> Any:
        """Waits, and gives the value of an array with one element as a Python object."""
        if self.size != 1:
            raise ValueError(f"item: an array of shape {self.shape} does not have exactly one element")
        return self.copy_to_host().item()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("an array of shape () has no len()")
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return map(self.getitem, range(len(self)))

    def __repr__(self) -> str:
        notes = [", host-accessible"] * self.is_host_accessible + [", read-only"] * self._array.is_read_only
        return f"DeviceNDArray(shape={self.shape}, dtype={self._dtype}{''.join(notes)})"


def is_cuda_ndarray(obj: object) -> bool:
    """Whether `obj` is a DeviceNDArray or a DeviceRecord."""
    return isinstance(obj, _Indexable)


def require_cuda_ndarray(obj: object) -> None:
    """Raises ValueError unless `obj` is a DeviceNDArray or a DeviceRecord."""
    if not is_cuda_ndarray(obj):
        raise ValueError(f"need a simcu array or record, not {type(obj).__name__}")
