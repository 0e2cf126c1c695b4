"""Cutting a header such as `d2HleafwaxC29err` into the pieces that mean something."""

import re
from collections.abc import Callable
from typing import NamedTuple

from paleoannot.vocabulary.matches import Match
from paleoannot.vocabulary.qualifiers import Qualifier

_GLUED = "anomaly|anom|error|err|uncertainty|mean|sd|sw|wax|carb|org"
_CUT = re.compile(
    r"(?<![A-Za-z0-9])|(?![A-Za-z0-9])"  # beside a separator or a sign
    r"|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"  # camelCase
    r"|(?<=[A-Za-z])(?=\d)(?!\ds\b)|(?<=\d)(?=[A-Za-z])"  # temp2s need not be two sigma
    r"|(?<=[A-Z0-9d][A-Z])(?=[a-z])"  # d18O|sw, dD|wax, but not T|err
    r"|(?<=[TP])(?=an+om|mean|avg|min|max)"
    rf"|(?<=[a-z0-9][a-z0-9][a-z])(?=(?:{_GLUED})(?![a-z]))"
    r"|(?<=[a-z])(?=d18O|d13C|d2H)|(?<=[DH])(?=C\d\d)|(?<=age)(?=copRa|lin[IR]|clam)"
)
_SEPARATORS = frozenset(" _.,;()[]{}")
_LONGEST = 48


class Piece(NamedTuple):
    """Part of a header. It may be a quantity, a qualifier or units, several of them, or none."""

    text: str
    quantity: Match | None = None
    qualifier: Qualifier | None = None
    units: Match | None = None

    @property
    def known(self) -> bool:
        return bool(self.quantity or self.qualifier or self.units)

    @property
    def cost(self) -> float:
        """Less than an unknown letter. A doubtful quantity must not swallow what could be read exactly."""
        if self.qualifier or self.units or not self.quantity:
            return 0.1
        return {"same": 0.1, "adds": 0.15, "review": 0.9}[self.quantity.kind]


def _is_separator(text: str, place: int) -> bool:
    """A hyphen joins words, but before a number or a spread, or at either end, it may be a minus."""
    if text[place] != "-":
        return text[place] in _SEPARATORS
    after = text[place + 1 :].lstrip()
    return (
        place > 0 and after[:1].isalpha() and not after.lower().startswith(("sd", "std", "sig", "err", "unc"))
    )


def split(text: str, identify: Callable[[str, bool], Piece]) -> list[Piece]:
    """The reading that leaves the fewest characters unknown, and then has the fewest pieces.

    `identify` is given each stretch of the text, and whether it touches an end of it.
    """
    cuts = [found.start() for found in _CUT.finditer(text)]
    best: dict[int, tuple[float, list[Piece]]] = {len(text): (0, [])}
    for index in range(len(cuts) - 2, -1, -1):
        start, following = cuts[index], cuts[index + 1]
        cost, rest = best[following]
        if _is_separator(text, start):
            best[start] = cost, rest
            continue
        best[start] = cost + following - start + 0.1, [Piece(text[start:following]), *rest]
        for end in cuts[index + 1 :]:
            if end - start > _LONGEST:
                break
            if text[end - 1] in _SEPARATORS:
                continue
            piece = identify(text[start:end], start == 0 or end == len(text))
            if piece.known and (cost := best[end][0] + piece.cost) <= best[start][0]:
                best[start] = cost, [piece, *best[end][1]]
    return best[0][1]
