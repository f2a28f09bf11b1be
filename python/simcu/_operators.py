"""Operators and reductions, which run on the device."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from . import _core
from ._errors import OutOfRange
from ._host import host_array, is_wider_than_64_bits, scalar_of
from ._operands import DeviceMemory, device_operand

if TYPE_CHECKING:
    from ._arrays import DeviceNDArray

Axes: TypeAlias = int | tuple[int, ...] | None
_Operand: TypeAlias = _core.Array | _core.HostArray | _core.Scalar
_Operator: TypeAlias = Callable[[Any, Any], "DeviceNDArray"]

_COMPARISONS = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")


def _operand_of(value: object) -> _Operand | None:
    if (device := device_operand(value)) is not None:
        return device.array
    if isinstance(value, np.ndarray | list | tuple | str | bytes):
        return host_array(np.asarray(value))
    return scalar_of(value)


def binary(name: str, a: object, b: object, out: _core.Array | None = None) -> _core.Array | None:
    """None if an operand is of no type that simcu computes on."""
    left, right = _operand_of(a), _operand_of(b)
    if left is None or right is None:
        return None
    for number, other in ((a, right), (b, left)):
        among_integers = isinstance(other, _core.Layout) and other.typestr[1] in "biu"
        if among_integers and is_wider_than_64_bits(number) and name not in ("divide", *_COMPARISONS):
            raise OutOfRange(f"{name}: {number} is out of bounds for any integer dtype")
    return _core.binary(name, left, right, out)


def _forward(name: str) -> _Operator:
    def operator(self: Operators, other: object) -> Any:
        result = binary(name, self, other)
        return NotImplemented if result is None else self._result(result)

    return operator


def _all_forms(name: str) -> tuple[_Operator, _Operator, _Operator]:
    def reflected(self: Operators, other: object) -> Any:
        result = binary(name, other, self)
        return NotImplemented if result is None else self._result(result)

    def in_place(self: Operators, other: object) -> Any:
        return NotImplemented if binary(name, self, other, self._array) is None else self

    return _forward(name), reflected, in_place


class Operators(DeviceMemory):
    """The arithmetic of a DeviceNDArray, with NumPy 2's broadcasting, dtypes and values."""

    # Above an ndarray's, so that `ndarray + d` runs on the device. `__array_ufunc__` could not tell it from `np.add`.
    __array_priority__ = 100.0

    def _result(self, array: _core.Array) -> DeviceNDArray:
        raise NotImplementedError

    __add__, __radd__, __iadd__ = _all_forms("add")
    __sub__, __rsub__, __isub__ = _all_forms("subtract")
    __mul__, __rmul__, __imul__ = _all_forms("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _all_forms("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _all_forms("floor_divide")
    __mod__, __rmod__, __imod__ = _all_forms("remainder")
    __pow__, __rpow__, __ipow__ = _all_forms("power")
    __and__, __rand__, __iand__ = _all_forms("bitwise_and")
    __or__, __ror__, __ior__ = _all_forms("bitwise_or")
    __xor__, __rxor__, __ixor__ = _all_forms("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _all_forms("left_shift")
    __rshift__, __rrshift__, __irshift__ = _all_forms("right_shift")
    __eq__ = _forward("equal")  # type: ignore[assignment]
    __ne__ = _forward("not_equal")  # type: ignore[assignment]
    __lt__ = _forward("less")
    __le__ = _forward("less_equal")
    __gt__ = _forward("greater")
    __ge__ = _forward("greater_equal")

    def __neg__(self) -> DeviceNDArray:
        return self._result(_core.unary("negative", self._array))

    def __pos__(self) -> DeviceNDArray:
        return self._result(_core.unary("positive", self._array))

    def __invert__(self) -> DeviceNDArray:
        return self._result(_core.unary("invert", self._array))

    def __abs__(self) -> DeviceNDArray:
        return self._result(_core.unary("abs", self._array))

    def _reduce(self, name: str, axis: Axes, keepdims: bool) -> Any:
        rank = self._array.ndim
        axes = normalize_axis_tuple(tuple(range(rank)) if axis is None else axis, rank, name)
        result = self._result(_core.reduce(name, self._array, axes, bool(keepdims)))
        return result if result.ndim else result[()]

    def sum(self, axis: Axes = None, keepdims: bool = False) -> Any:
        """The sum along `axis`, in no fixed order: an array, or a NumPy scalar if no axis is left."""
        return self._reduce("sum", axis, keepdims)

    def prod(self, axis: Axes = None, keepdims: bool = False) -> Any:
        """The product along `axis`: an array, or a NumPy scalar if no axis is left."""
        return self._reduce("prod", axis, keepdims)

    def min(self, axis: Axes = None, keepdims: bool = False) -> Any:
        """The least value along `axis`: an array, or a NumPy scalar if no axis is left."""
        return self._reduce("min", axis, keepdims)

    def max(self, axis: Axes = None, keepdims: bool = False) -> Any:
        """The greatest value along `axis`: an array, or a NumPy scalar if no axis is left."""
        return self._reduce("max", axis, keepdims)

    def mean(self, axis: Axes = None, keepdims: bool = False) -> Any:
        """The mean along `axis`: an array, or a NumPy scalar if no axis is left."""
        return self._reduce("mean", axis, keepdims)

    def any(self, axis: Axes = None, keepdims: bool = False) -> Any:
        """Whether any value along `axis` is true: an array, or a NumPy scalar if no axis is left."""
        return self._reduce("any", axis, keepdims)

    def all(self, axis: Axes = None, keepdims: bool = False) -> Any:
        """Whether all values along `axis` are true: an array, or a NumPy scalar if no axis is left."""
        return self._reduce("all", axis, keepdims)
