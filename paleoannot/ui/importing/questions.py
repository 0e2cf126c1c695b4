"""Asking about what is ambiguous in a source, before anything is written."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from paleoannot.importing.choices import Choices
from paleoannot.importing.doubts import ENCODING
from paleoannot.importing.source import Remark, Source, Table
from paleoannot.tables.reading import read_bytes
from paleoannot.ui.base_app import BaseApp, Then, run
from paleoannot.ui.content import MUTED, WARNING, Part, line
from paleoannot.ui.dialogs import Chooser, Entry, Item, Menu, Prompt

Answer = Callable[[Source, Table | None, str, str], None]  # With the key of the question, and the answer.

_ENCODINGS = {
    "cp1252": "Windows, Western",
    "mac-roman": "Mac, Western",
    "utf-8": "Unicode",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "cp850": "DOS",
    "gb18030": "Chinese",
    "shift_jis": "Japanese",
}
_WORD_PAST_ASCII = re.compile(rb"[^\s,;]{0,10}[\x80-\xff][^\s,;]{0,14}")
_MOST_PROBLEMS_SHOWN = 3
_MOST_IN_A_MENU = 9


async def ask_open_questions(
    app: BaseApp,
    choices: Choices,
    show: Callable[[Table | None, Remark], None],
    answer: Answer,
    then: Callable[[], Awaitable[object]],
) -> None:
    """One after another. `then` runs if the user comes through them all."""
    again = partial(ask_open_questions, app, choices, show, answer, then)
    remarks = [*choices.remarks()]
    for source, table, remark in remarks:
        if remark.kind == "doubt":
            show(table, remark)
            return await ask_question(app, choices, source, table, remark, answer, again)
    problems = [(table, remark) for _, table, remark in remarks if remark.kind == "problem"]
    if not problems:
        await then()
        return None
    texts: list[Part] = [(str(remark), WARNING) for _, remark in problems[:_MOST_PROBLEMS_SHOWN]]
    texts += [f"and {len(problems) - len(texts)} more."] if len(problems) > len(texts) else []
    look = Entry("Look at the first of them", partial(show, *problems[0]))
    await app.push_screen(
        Menu("Some numbers will not arrive", texts, look, Entry("Go on all the same", then))
    )
    return None


async def ask_question(
    app: BaseApp,
    choices: Choices,
    source: Source,
    table: Table | None,
    remark: Remark,
    answer: Answer,
    then: Then | None = None,
) -> None:
    async def take(value: str) -> None:
        answer(source, table, remark.question, value)
        await run(then)

    if remark.question == ENCODING:
        await choose_encoding(app, source, take)
        return
    await ask(app, remark, take, choices.evidence(table, remark) if table else "")


async def ask(app: BaseApp, remark: Remark, take: Callable[[str], object], evidence: str = "") -> None:
    said = str(remark) + "." * (not remark.text.endswith("?"))
    if not remark.choices:
        await app.push_screen(Prompt("What is it?", said, take))
    elif len(remark.choices) <= _MOST_IN_A_MENU:
        entries = (Entry(label, partial(take, value)) for value, label in remark.choices)
        await app.push_screen(Menu("Which is it?", [said, *[(evidence, MUTED)] * bool(evidence)], *entries))
    else:
        await app.push_screen(Chooser(said, [Item(line(a), partial(take, b)) for b, a in remark.choices]))


async def choose_encoding(app: BaseApp, source: Source, choose: Callable[[str], Awaitable[None]]) -> None:
    """Each is shown with the words that it would give."""

    async def ask_for_name() -> None:
        await app.push_screen(Prompt("Another encoding", "Its name, such as utf-16-le or koi8-r.", choose))

    words = [*dict.fromkeys(_WORD_PAST_ASCII.findall(read_bytes(source.path)[:300_000]))]
    sample = b"  ".join(sorted(words, key=lambda word: b"[" not in word and b"(" not in word)[:4])
    items = [
        Item(
            line(f"{name:<10}", (f"{about:<26}", MUTED), sample.decode(name, "replace")),
            partial(choose, name),
        )
        for name, about in _ENCODINGS.items()
    ]
    heading = f"Which of these reads rightly in {source.path.name}?"
    await app.push_screen(Chooser(heading, [*items, Item(line("another…"), ask_for_name)]))
