"""What a curator has said of a pair of files: the same record, or different ones."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from paleoannot.errors import PaleoannotError
from paleoannot.locations import state_folder
from paleoannot.state import NewerFormatError, read_record, set_aside, taking_turns, write_record

Verdict = Literal["", "same", "different"]

FORMAT_VERSION = 1
_WHAT = "The list of pairs marked as the same or different"


def pair_key(one: str, other: str) -> str:
    """From the digests of two files' values, so that a verdict outlives a move, a rename and any edit."""
    return " ".join(sorted((one, other)))


def load_verdicts() -> tuple[dict[str, Verdict], str]:
    """The verdicts, and a message if there were some that cannot be used."""
    try:
        return _read(), ""
    except (OSError, NewerFormatError) as error:
        return {}, f"{_WHAT} cannot be used ({error}): see {_path()}"
    except ValueError as error:
        return {}, set_aside(_path(), _WHAT, error)


def remember_verdicts(keys: Iterable[str], verdict: Verdict) -> None:
    """An empty verdict takes the last one back. Raises PaleoannotError."""
    with taking_turns(_path()):
        try:
            verdicts = _read()
        except (OSError, NewerFormatError) as error:
            raise PaleoannotError(f"{_WHAT} cannot be changed ({error}): see {_path()}") from None
        except ValueError as error:
            verdicts = {}
            set_aside(_path(), _WHAT, error)
        pairs = {pair: said for pair, said in (verdicts | dict.fromkeys(keys, verdict)).items() if said}
        write_record(_path(), FORMAT_VERSION, {"pairs": pairs})


def _path() -> Path:
    return state_folder() / "duplicates.json"


def _read() -> dict[str, Verdict]:
    if not _path().exists():
        return {}
    pairs = read_record(_path(), FORMAT_VERSION).get("pairs")
    if not isinstance(pairs, dict) or any(said not in ("same", "different") for said in pairs.values()):
        raise ValueError("it holds something other than verdicts")
    return pairs
