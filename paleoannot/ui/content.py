"""Building styled text. Textual reads a `str` as markup, so everything shown is made here instead."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.cells import chop_cells
from textual.content import Content, Span

from paleoannot.text import printable

MUTED = "dim"
ACCENT = "bold $text-primary"
INK = "$text-primary"
GOOD = "$text-success"
WARNING = "$text-warning"
ERROR = "$text-error"
CURSOR = "bold reverse $text-primary"  # Reversed, it shows without colour too.
RULE = "$foreground 30%"
BLANK = Content()

Part = str | tuple[str, str] | Content
Lines = list[Content]


def line(*parts: Part) -> Content:
    """Join plain strings, (string, style) pairs and other lines. Styles never overlap."""
    if len(parts) == 1 and isinstance(parts[0], Content):
        return parts[0]
    plain, spans = "", []
    for part in parts:
        start = len(plain)
        if isinstance(part, str):
            plain += printable(part)
        elif isinstance(part, tuple):
            plain += printable(part[0])
            if part[0] and part[1]:
                spans.append(Span(start, len(plain), part[1]))
        else:
            plain += part.plain
            spans += [Span(first + start, last + start, style) for first, last, style in part.spans]
    return Content(plain, spans, strip_control_codes=False)


def joined(parts: Iterable[Part], gap: Part = (" · ", MUTED)) -> Content:
    """Those that are not empty."""
    filled = [each for part in parts if (each := line(part)).plain]
    return line(*(piece for each in filled for piece in (gap, each)))[line(gap).cell_length :]


def fit(part: Part, width: int) -> Content:
    """Exactly `width` cells."""
    text, width = line(part), max(width, 1)
    if (spare := width - text.cell_length) < 0:
        return text.truncate(width, ellipsis=True, pad=True)
    return Content(text.plain + " " * spare, list(text.spans), width, False) if spare else text


def abridged(text: str, width: int, neighbours: Iterable[str] = ()) -> str:
    """A label cut to fit, keeping the part in which it differs from the labels beside it."""
    if len(text) <= width or width < 6:
        return text
    differs_at = max((_shared(text, other) for other in neighbours if other != text), default=0)
    if differs_at < width - 3:
        return text[: width - 1] + "…"
    head = width // 3
    start = min(differs_at - 2, len(text) - (width - head - 1))
    rest = text[start:]
    return f"{text[:head]}…" + (rest if len(rest) < width - head else rest[: width - head - 2] + "…")


def _shared(one: str, other: str) -> int:
    pairs = enumerate(zip_longest(one, other))
    return next(place for place, (ours, theirs) in pairs if ours != theirs)


def spread(left: Part, right: Part, width: int) -> Content:
    """`right` at the right edge, and as much of `left` as fits."""
    right = line(right)
    return line(fit(left, width - right.cell_length - 1), " ", right) if right.plain else line(left)


def wrapped(part: Part, width: int, most: int | None = None, indent: int = 0) -> Lines:
    """Lines of at most `width` cells; all but the first are indented."""
    rest, lines = line(part), Lines()
    while rest.plain and (most is None or len(lines) < most):
        margin = " " * indent if lines else ""
        room = max(width - len(margin), 4)
        if rest.cell_length <= room or len(lines) + 1 == most:
            return [*lines, line(margin, rest.truncate(room, ellipsis=True))]
        fitting = len(chop_cells(rest.plain[:room], room)[0])
        space = rest.plain.rfind(" ", room // 3, fitting + 1)
        lines.append(line(margin, rest[: space if space > 0 else fitting]))
        rest = rest[space + 1 if space > 0 else fitting :]
    return lines


def paragraphs(parts: Iterable[Part], width: int, most: int | None = None, indent: int = 0) -> Lines:
    """Each wrapped to at most `most` lines."""
    return [each for part in parts for each in wrapped(part, width, most, indent)]


def padded(lines: Sequence[Content], height: int) -> Lines:
    """Exactly `height` lines."""
    return [*lines[: max(height, 0)], *[BLANK] * (height - len(lines))]


def highlighted(row: Content, width: int) -> Content:
    """The cursor's row. Callers also mark it with ▸, for terminals without colour."""
    return line((fit(row, width).plain, "bold $block-cursor-foreground on $block-cursor-background"))


def keyed(key: str, label: Part) -> Content:
    return line((key, ACCENT), " ", label)


def rule(width: int, left: Part = "", right: Part = "", ends: str = "──", style: str = RULE) -> Content:
    """A line across, with a label at each end. The right one goes if there is no room for both."""
    first, last = (line(" ", each, " ") if line(each).plain else BLANK for each in (left, right))
    first = first.truncate(max(width - 3, 1), ellipsis=True)
    last = last if first.cell_length + last.cell_length + 4 <= width else BLANK
    middle = "─" * (width - first.cell_length - last.cell_length - 3 - bool(last.plain))
    return line(
        (f"{ends[0]}─", style), first, (middle, style), last, ("─" * bool(last.plain) + ends[1], style)
    )


def framed(
    lines: Sequence[Content],
    width: int,
    height: int,
    title: Part = "",
    corner: Part = "",
    foot: tuple[Part, Part] = ("", ""),
    is_active: bool = False,
    margin: str = " ",
) -> Lines:
    """A pane of exactly this size. `corner` is at the top right, and `foot` along the bottom."""
    style = "$primary" if is_active else RULE
    left, right, room = line((f"│{margin}", style)), line((f"{margin}│", style)), width - 2 - 2 * len(margin)
    body = [line(left, fit(each, room), right) for each in padded(lines, height - 2)]
    return [rule(width, title, corner, "╭╮", style), *body, rule(width, *foot, "╰╯", style)][: max(height, 0)]


def beside(left: Lines, right: Lines, width: int, gap: Part = "") -> Lines:
    """Two blocks of lines side by side, the left one `width` cells wide."""
    return [line(fit(ours, width), gap, theirs) for ours, theirs in zip_longest(left, right, fillvalue=BLANK)]


def bar(share: float, width: int) -> str:
    halves = round(share * width * 2)
    return ("━" * (halves // 2) + "╸" * (halves % 2)).ljust(width)[:width]


def percent(share: float) -> str:
    """Never claims certainty either way."""
    return ">99%" if share >= 0.995 else " <1%" if share < 0.005 else f"{share:4.0%}"
