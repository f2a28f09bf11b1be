"""A CudaBuffer as a file. A position outside it is an OSError."""

from typing import Any, Self

from . import _core
from ._buffers import CudaBuffer, byte_count, native_buffer
from ._host import integer
from ._streams import Unpicklable


class BufferReader(Unpicklable):
    """Reads a CudaBuffer from its start."""

    def __init__(self, buf: CudaBuffer) -> None:
        self._native = _core.BufferReader(native_buffer(buf, "BufferReader"))

    def read(self, n: int | None = None) -> bytes:
        """Copies the next `n` bytes to the host; fewer at the end, and by default all."""
        return self._native.read(byte_count(n, "read: n"))

    def read_buffer(self, n: int | None = None) -> CudaBuffer:
        """`read`, as a view of the device's memory."""
        return CudaBuffer._of(self._native.read_buffer(byte_count(n, "read_buffer: n")))

    def seek(self, pos: int, whence: int = 0) -> int:
        """Moves as a file does, and returns the new position."""
        return self._native.seek(integer(pos, "seek: pos"), integer(whence, "seek: whence", bits=8))

    def tell(self) -> int:
        """The current position."""
        return self._native.tell()

    def size(self) -> int:
        """The size of the buffer."""
        return self._native.size()

    def __repr__(self) -> str:
        return f"BufferReader(position={self.tell()}, size={self.size()})"


class BufferWriter(Unpicklable):
    """Writes to a CudaBuffer from its start. `with writer:` closes it at the end of the block."""

    def __init__(self, buf: CudaBuffer) -> None:
        self._native = _core.BufferWriter(native_buffer(buf, "BufferWriter"))

    def write(self, data: Any) -> int:
        """Writes all of a bytes-like object, or nothing, and returns its size."""
        source = _core.HostArray.of(data)
        self._native.write(source)
        return source.nbytes

    def writeat(self, position: int, data: Any) -> None:
        """A seek and a write."""
        self._native.write_at(integer(position, "writeat: position"), _core.HostArray.of(data))

    def seek(self, pos: int, whence: int = 0) -> int:
        """Flushes, moves as a file does, and returns the new position."""
        return self._native.seek(integer(pos, "seek: pos"), integer(whence, "seek: whence", bits=8))

    def tell(self) -> int:
        """The current position."""
        return self._native.tell()

    def flush(self) -> None:
        """Copies the staged bytes to the device."""
        self._native.flush()

    def close(self) -> None:
        """Flushes. After this, writing is a ValueError."""
        self._native.close()

    @property
    def closed(self) -> bool:
        """Whether `close` was called."""
        return self._native.is_closed

    @property
    def buffer_size(self) -> int:
        """Writes are staged on the host until they come to this many bytes; 0 at first. Setting it flushes."""
        return self._native.buffer_size

    @buffer_size.setter
    def buffer_size(self, size: int) -> None:
        self._native.set_buffer_size(integer(size, "buffer_size"))

    @property
    def num_bytes_buffered(self) -> int:
        """How many bytes are staged."""
        return self._native.num_bytes_buffered

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"BufferWriter(position={self.tell()}, closed={self.closed})"
