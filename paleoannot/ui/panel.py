"""The one widget. A screen is drawn as lines, which is several times quicker than laying out widgets."""

from collections.abc import Callable
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from paleoannot.ui.content import BLANK, Lines


class Panel(Widget):
    """Shows the lines that `draw(width, height)` returns."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[int, int], Lines]) -> None:
        super().__init__()
        self._draw = draw
        self._lines: Lines = []
        self._drawn_for: Size | None = None
        self._styles: dict[str, RichStyle] = {}
        self._theme = ""

    def redraw(self) -> None:
        """Repaint the lines that have changed, which after most keys are few."""
        before, width = self._lines, self.size.width
        self._lay_out()
        pairs = enumerate(zip_longest(before, self._lines, fillvalue=BLANK))
        if changed := [Region(0, y, width, 1) for y, (old, new) in pairs if not old.is_same(new)]:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        if self._drawn_for != self.size:
            self._lay_out()
        if self._theme != self.app.theme:
            self._theme, self._styles = self.app.theme, {}
        segments = self._segments(self._lines[y] if y < len(self._lines) else BLANK)
        return Strip(segments).adjust_cell_length(self.size.width, self._style(""))

    def _lay_out(self) -> None:
        width, height = self._drawn_for = self.size
        self._lines = self._draw(width, height)[:height] if width and height else []

    def _segments(self, text: Content) -> list[Segment]:
        plain, segments, done = text.plain, [], 0
        for start, end, style in text.spans:
            if start > done:
                segments.append(Segment(plain[done:start], self._style("")))
            segments.append(Segment(plain[max(start, done) : end], self._style(str(style))))
            done = max(end, done)
        return [*segments, Segment(plain[done:], self._style(""))]

    def _style(self, name: str) -> RichStyle:
        if name not in self._styles:
            self._styles[name] = (self.visual_style + Style.parse(name)).rich_style
        return self._styles[name]
