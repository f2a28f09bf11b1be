"""Streams and events."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, NoReturn, TypeAlias

from . import _core


class Unpicklable:
    """Stands for something that exists only in this process."""

    def __reduce_ex__(self, protocol: Any) -> NoReturn:
        raise TypeError(f"cannot pickle a simcu.{type(self).__name__}: it exists only in this process")


class Stream(Unpicklable):
    """An ordered queue of work on the current device. It orders itself with the default stream."""

    def __init__(self) -> None:
        self._native = _core.Stream.create()

    @staticmethod
    def _of(native: _core.Stream) -> Stream:
        self = Stream.__new__(Stream)
        self._native = native
        return self

    @property
    def handle(self) -> int:
        """The `cudaStream_t`; 0 for the default stream."""
        return self._native.handle

    def synchronize(self) -> None:
        """Waits for the work issued so far."""
        self._native.synchronize()

    def query(self) -> bool:
        """Whether all work has finished. A true answer counts as a wait."""
        return self._native.done()

    @contextmanager
    def auto_synchronize(self) -> Iterator[Stream]:
        """A block at whose end the host waits for this stream."""
        yield self
        self.synchronize()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Stream):
            return NotImplemented
        return (self._native.device, self.handle) == (other._native.device, other.handle)

    def __hash__(self) -> int:
        return hash(self.handle)

    def __repr__(self) -> str:
        return f"Stream(handle={self.handle:#x}, device={self._native.device})"


StreamLike: TypeAlias = Stream | Literal[0] | None


def native_stream(stream: StreamLike) -> _core.Stream | None:
    if isinstance(stream, Stream):
        return stream._native
    if stream is None or (isinstance(stream, int) and stream == 0):
        return None
    raise TypeError(f"stream must be a simcu.Stream or 0, not {stream!r}")


class Event(Unpicklable):
    """A point in a stream, for the host or another stream to wait for."""

    def __init__(self) -> None:
        self._native = _core.Event.create()

    @property
    def handle(self) -> int:
        """The `cudaEvent_t`."""
        return self._native.handle

    def record(self, stream: StreamLike = 0) -> None:
        """Stands from now on for the work issued to `stream` so far."""
        self._native.record(native_stream(stream) or _core.Stream.default())

    def wait(self, stream: StreamLike = 0) -> None:
        """Makes later work in `stream` wait for the recorded work. The host does not wait."""
        (native_stream(stream) or _core.Stream.default()).wait(self._native)

    def synchronize(self) -> None:
        """Waits for the recorded work."""
        self._native.synchronize()

    def query(self) -> bool:
        """Whether the recorded work has finished. A true answer counts as a wait."""
        return self._native.done()

    def elapsed_time(self, end: Event) -> float:
        """The milliseconds from this event to `end`. Both must have finished."""
        if not isinstance(end, Event):
            raise TypeError(f"elapsed_time: need a simcu.Event, not {end!r}")
        return self._native.milliseconds_until(end._native)

    def __repr__(self) -> str:
        return f"Event(handle={self.handle:#x})"


def stream() -> Stream:
    """A new stream on the current device."""
    return Stream()


def default_stream() -> Stream:
    """The current device's default stream."""
    return Stream._of(_core.Stream.default())


def event() -> Event:
    """A new event on the current device."""
    return Event()


def synchronize() -> None:
    """Waits for all work on the current device."""
    _core.Context(_core.current_device(), 0).synchronize()
