"""Splitting a text whose tables are lined up with spaces, or stand among prose."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from paleoannot.importing.words import NUMBER, TEXT, kind_of

Span = tuple[int, int]

# A number that fills its width runs into the next one's minus sign. In 1.5-2.5 the dash is a range's.
_RUN_TOGETHER = r"-\d+\.\d+(?=-\d+\.\d)|-?\d+\.\d+(?=-99[9.]+\d)"
_CELL = re.compile(rf'"[^"]*"(?!\S)|{_RUN_TOGETHER}|\S+')
_WORD = re.compile(rf'"[^"]*"(?!\S)|{_RUN_TOGETHER}|' r"(?:[<>~] )?\S+(?: ?(?:±|\ufffd|\+/-) ?[\d.]+)?")
_PHRASE = re.compile(r"\S+(?: \S+)*")
_WITH_UNITS = re.compile(r'"[^"]*"|\S+(?: +[(\[][^)\]]*[)\]])?')
_COMMENT_MARK = re.compile(r"^(\s*)[#%!](?=\s|[^\W\d])")
_LEGEND = re.compile(r"(?i)\W*col(umn)?s?\.? ?\w{1,2}\b.{0,6}[:=]")
_MOST_HEADER_LINES = 5
_SAMPLE_LINES = 2_000


def aligned_rows(lines: list[str]) -> list[list[str]]:
    """One row for each line. A line of prose stays in one cell."""
    rows = [[line] if line.strip() else [] for line in lines]
    floor = 0
    for block in _blocks(lines):
        above = [*_lines_above(lines, block[0], floor)]
        if sum("\t" in lines[row].strip() for row in block) * 2 > len(block):
            _split_at_tabs(lines, rows, block, above)
        elif not _split_at_gaps(lines, rows, block, above):
            _split_at_spaces(lines, rows, block, above)
        floor = block[-1] + 1
    return rows


def is_data_line(line: str) -> bool:
    """Whether it is a row of a table, and not a sentence with numbers in it."""
    has_tabs = "\t" in line.strip()
    cells = line.split("\t") if has_tabs else _CELL.findall(line)
    cells = [cell.strip('"') for cell in cells] if '"' in line else cells
    kinds = "".join(map(kind_of, cells))
    if NUMBER not in kinds or cells[0].rstrip().endswith(":") or line.lstrip().startswith(("#", "%")):
        return False
    is_sentence = kinds.count(TEXT) > 3 or (TEXT in kinds and ", " in line)
    if is_sentence and not has_tabs and "  " not in line.strip():
        return False
    if has_tabs or TEXT not in kinds or kinds.startswith(NUMBER * 2):
        return True
    values, gaps = len(kinds) - kinds.count(TEXT), len(_PHRASE.findall(line)) - 1
    if values >= 2:
        return values * 2 > len(cells) or gaps >= 2
    return gaps > 0 and len(cells) <= 3 and kinds.endswith(NUMBER) and ":" not in line


def _blocks(lines: list[str]) -> Iterator[list[int]]:
    """The line numbers of each run of data, across empty lines."""
    block: list[int] = []
    for row, line in enumerate(lines):
        if is_data_line(line):
            block.append(row)
        elif line.strip() and block:
            yield block
            block = []
    if block:
        yield block


def _lines_above(lines: list[str], first: int, floor: int) -> Iterator[int]:
    """Those that may be a header, nearest first."""
    found = 0
    for row in reversed(range(max(floor, first - 10), first)):
        if re.search(r"\w|[%‰]\S", lines[row]):
            if found == _MOST_HEADER_LINES or _LEGEND.match(lines[row]):
                return
            found += 1
            yield row
        elif found:
            return


def _split_at_tabs(lines: list[str], rows: list[list[str]], block: list[int], above: list[int]) -> None:
    for row in block:
        rows[row] = lines[row].split("\t") if "\t" in lines[row] else lines[row].split()
    width = Counter(len(lines[row].rstrip().split("\t")) for row in block).most_common(1)[0][0]
    for row in above:
        line = _COMMENT_MARK.sub(r"\1", lines[row])
        if "\t" in line.strip():
            rows[row] = line.split("\t")
        elif row == above[0] and (cells := _by_count(line, width)):
            rows[row] = cells


def _split_at_gaps(lines: list[str], rows: list[list[str]], block: list[int], above: list[int]) -> bool:
    """Where two spaces part the cells of every row and of the header alike, one space parts nothing."""
    texts = {row: _COMMENT_MARK.sub(r"\1", lines[row]).strip() for row in (*above[:1], *block)}
    if not above or len(block) > _SAMPLE_LINES or len({len(text.split()) for text in texts.values()}) == 1:
        return False
    for gap in (" {2,}", "  "):  # By the second, four spaces hold an empty cell.
        cells = {row: [*map(str.strip, re.split(gap, text))] for row, text in texts.items()}
        width, widths = len(cells[above[0]]), {len(cells[row]) for row in block}
        is_run_together = any(
            re.fullmatch(r"[-\d.]+( [-\d.]+)+", cell) for row in block for cell in cells[row]
        )
        is_lined_up = any("     " in text for text in texts.values()) and (len(above) > 1 or gap == "  ")
        is_even = min(widths) == width or (gap == "  " and "   " not in texts[above[0]])
        fits = max(widths) == width > 2 and all(cells[above[0]]) and is_even
        if fits and not is_run_together and not is_lined_up:
            for row, each in cells.items():
                rows[row] = each
            return True
    return False


def _split_at_spaces(lines: list[str], rows: list[list[str]], block: list[int], above: list[int]) -> None:
    texts = {row: lines[row].expandtabs() for row in block}
    cells = {row: _WORD.findall(text) for row, text in texts.items()}
    width, usual = Counter(map(len, cells.values())).most_common(1)[0]
    headers = {row: _COMMENT_MARK.sub(r"\1 ", lines[row]).expandtabs() for row in above}
    is_regular = usual == len(block)
    spans = _spans([*texts.values()][:_SAMPLE_LINES] if is_regular else [*texts.values()])
    if is_regular and len(spans) != width:
        spans = _usual_spans([*texts.values()][:_SAMPLE_LINES], width)
    fits = bool(above) and (_by_count(headers[above[0]], width) is not None)
    if not is_regular or not fits:
        if not is_regular and len(spans) < width and usual * 2 > len(block):
            spans = _usual_spans([text for row, text in texts.items() if len(cells[row]) == width], width)
        spans = _with_header(spans, [*headers.values()][:1], [*texts.values()][:_SAMPLE_LINES])
        is_lined_up = any("  " in text for text in [*texts.values()][:50])
        for row in block if is_lined_up else ():
            if len(cells[row]) != len(spans) or not is_regular:
                placed = _by_position(texts[row], spans)
                is_plain = len(cells[row]) == len(spans) and not all(placed)
                cells[row] = cells[row] if is_plain and TEXT not in map(kind_of, cells[row]) else placed
        width = len(spans) if is_lined_up else max(map(len, cells.values()))
    for row in block:
        rows[row] = [cell.strip('"') for cell in cells[row]] if '"' in texts[row] else cells[row]
    _split_header(rows, headers, spans, width)


def _split_header(rows: list[list[str]], lines: dict[int, str], spans: list[Span], width: int) -> None:
    """The lines are those above a table, nearest first. The first that does not fit ends the header."""
    is_nearest = True
    for row, line in lines.items():
        words = len(line.split())
        is_spread = len(_PHRASE.findall(line)) > 1 or (line.startswith("    ") and words <= width)
        if is_spread and len(spans) == width and _each_over_one(line, spans):
            rows[row] = _header_by_position(line, spans, may_split=False)
        elif counted := (_by_count(line, width) if is_nearest or is_spread else None):
            rows[row] = counted
        elif is_spread and len(spans) == width and words <= 4 * width:
            # Higher up, words that run across several columns name a group of them.
            rows[row] = _header_by_position(
                line, spans, is_nearest or len(_PHRASE.findall(line)) * 3 > width * 2
            )
        elif is_nearest and words <= 6:
            continue  # The title of the first part, such as a stalagmite's name.
        else:
            return
        is_nearest = False


def _each_over_one(line: str, spans: list[Span]) -> bool:
    under = [
        [span for span in spans if _overlap(phrase.span(), span) > 0] for phrase in _PHRASE.finditer(line)
    ]
    return all(len(each) == 1 for each in under) and len({each[0] for each in under}) == len(under)


def _by_count(line: str, width: int) -> list[str] | None:
    if line.count('"') == 2 * (width - 1) == 2 * len(quoted := _WITH_UNITS.findall(line)):
        return ["", *(cell.strip('"') for cell in quoted)]  # R writes no heading over its row names.

    for pattern in (_PHRASE, _WITH_UNITS, _WORD):
        if len(cells := pattern.findall(line)) == width:
            return [cell.strip('"') for cell in cells]
    return None


def _spans(lines: list[str]) -> list[Span]:
    """The stretches between the places where every line has a space."""
    spans: list[Span] = []
    for start, end in sorted({word.span() for line in lines for word in _WORD.finditer(line)}):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _usual_spans(lines: list[str], width: int) -> list[Span]:
    places = [[word.span() for word in _WORD.finditer(line)] for line in lines[:_SAMPLE_LINES]]
    return [sorted(each[column] for each in places)[len(places) // 2] for column in range(width)]


def _with_header(spans: list[Span], header: list[str], lines: list[str]) -> list[Span]:
    """Join the words of a column of notes, and add columns that have a heading and no values."""
    words = [word.span() for line in header for word in _WORD.finditer(line)]
    phrases = [phrase.span() for line in header for phrase in _PHRASE.finditer(line)]
    joined = spans[:1]
    for before, span in pairwise(spans):
        has_heading = any(_overlap(span, word) > 0 for word in words)
        follows_text = any(kind_of(line[slice(*joined[-1])]) == TEXT for line in lines)
        is_last = span[0] >= words[-1][1] if words else False
        if len(phrases) > 1 and not has_heading and follows_text and (is_last or span[0] == before[1] + 1):
            joined[-1] = (joined[-1][0], span[1])
        else:
            joined.append(span)
    if len(phrases) > len(joined):
        joined += [phrase for phrase in phrases if all(_overlap(phrase, span) <= 0 for span in joined)][
            : len(phrases) - len(joined)
        ]
    return sorted(joined)


def _by_position(line: str, spans: list[Span]) -> list[str]:
    cells, column, end = [""] * len(spans), 0, -2
    for word in _WORD.finditer(line):
        goes_on = word.start() == end + 1 and kind_of(word[0]) == TEXT == kind_of(cells[column])
        column, end = column if goes_on else _nearest(word.span(), spans), word.end()
        cells[column] = f"{cells[column]} {word[0]}".lstrip()
    return cells


def _header_by_position(line: str, spans: list[Span], may_split: bool) -> list[str]:
    cells = [""] * len(spans)
    for phrase in _PHRASE.finditer(line):
        under = [column for column, span in enumerate(spans) if _overlap(phrase.span(), span) > 0]
        for word in _WITH_UNITS.finditer(line, *phrase.span()) if may_split and len(under) > 1 else [phrase]:
            column = under[0] if under and not may_split else _nearest(word.span(), spans)
            cells[column] = f"{cells[column]} {word[0]}".lstrip()
    return cells


def _nearest(span: Span, spans: list[Span]) -> int:
    return max(range(len(spans)), key=lambda column: _overlap(span, spans[column]))


def _overlap(one: Span, other: Span) -> int:
    """Negative for the distance between them."""
    return min(one[1], other[1]) - max(one[0], other[0])
