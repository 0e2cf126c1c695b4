"""Results as bytes. They are read back by their declared type, so the bytes cannot name any code to run."""

import hashlib
import os
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, get_args, get_origin

from msgspec import MsgspecError, Raw, msgpack

Value = TypeVar("Value")


class Packed(Generic[Value]):
    """A value that stays as bytes, at a fraction of the memory, until it is asked for."""

    def __init__(self, kind: Any, data: bytes, loose: Any = None) -> None:
        self.kind = kind
        self.data = data  # Empty for a value that cannot be packed, such as text that is not Unicode.
        self._loose = loose

    @property
    def value(self) -> Value:
        """Unpacked afresh each time."""
        value: Value = _decoder(self.kind).decode(self.data) if self.data else self._loose
        return value

    @cached_property
    def digest(self) -> bytes:
        """Equal digests mean equal values."""
        return digest_of(self.data or os.urandom(16))


def is_readable(packed: Packed[Any]) -> bool:
    """Whether the bytes are one whole value. It takes a tenth of the time of unpacking them."""
    try:
        _decoder(Raw).decode(packed.data)
    except (MsgspecError, RecursionError):
        return False
    return True


def pack(value: Value, kind: Any) -> Packed[Value]:
    try:
        data = _ENCODER.encode(value)
        _decoder(kind).decode(data)
    except (MsgspecError, UnicodeError, OverflowError):
        return Packed(kind, b"", value)
    return Packed(kind, data)


def digest_of(*parts: object) -> bytes:
    """Of bytes, or of anything whose `repr` says all about it."""
    running = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        running.update(b"%d:" % len(data))
        running.update(data)
    return running.digest()[:16]


def identity_of(value: object) -> bytes:
    """The same for equal values in any process."""
    try:
        return digest_of(msgpack.encode(value, enc_hook=_plain, order="deterministic"))
    except (UnicodeError, OverflowError, TypeError):
        return digest_of(os.urandom(16))


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return os.fsencode(value)
    if isinstance(value, Packed):
        if not value.data:
            raise MsgspecError("a part of it cannot be packed")
        return value.data
    if hasattr(value, "dtype"):
        return (value.dtype.str, value.tobytes()) if value.ndim == 1 else value.item()
    raise TypeError(f"the index cannot hold a {type(value).__name__}")


def _restored(kind: Any, plain: Any) -> Any:
    if kind is Path:
        return Path(os.fsdecode(plain))
    if get_origin(kind) is Packed:
        return Packed(get_args(kind)[0], plain)
    import numpy as np

    return np.frombuffer(plain[1], plain[0])


@cache
def _decoder(kind: Any) -> msgpack.Decoder[Any]:
    return msgpack.Decoder(kind, dec_hook=_restored)


_ENCODER = msgpack.Encoder(enc_hook=_plain)
