"""Users' text: reading it from bytes, and showing it safely."""

import re
from collections.abc import Sequence

# Controls, bidirectional overrides, and lone surrogates, which cannot be printed.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def decode_with_encoding(data: bytes) -> tuple[str, str]:
    """The text, any byte-order mark included, and the encoding that turns it back into bytes."""
    if data.isascii():  # Spares most start-ups the import.
        return data.decode(), "utf-8"
    from ftfy import guess_bytes

    text, encoding = guess_bytes(data)
    if encoding == "utf-16":  # That codec would write the machine's own byte order.
        return "\ufeff" + text, "utf-16-be" if data.startswith(b"\xfe") else "utf-16-le"
    return text, encoding


def decode(data: bytes) -> str:
    return decode_with_encoding(data)[0].removeprefix("\ufeff")


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(texts: Sequence[str], most: int) -> str:
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if texts[most:] else "")
