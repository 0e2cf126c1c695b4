"""What happens to unsaved work at the end of a run, and at the start of the next."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from paleoannot.editing.edits import Edit
from paleoannot.editing.journal import Recalled
from paleoannot.errors import PaleoannotError
from paleoannot.text import counted
from paleoannot.ui.base_app import BaseApp, Then
from paleoannot.ui.content import WARNING
from paleoannot.ui.dialogs import Entry, Menu


class QuitMenu(Menu):
    pass


async def confirm_quit(app: BaseApp) -> None:
    workspace = app.workspace
    if isinstance(app.screen, QuitMenu):
        return
    with suppress(PaleoannotError):  # The file may have gone.
        if len(workspace.pending) == 1 and not workspace.draft(next(iter(workspace.pending))).changes():
            workspace.discard()
    if not workspace.pending:
        app.exit()
        return

    def discard() -> None:
        workspace.discard()
        app.exit()

    await app.push_screen(
        QuitMenu(
            "Quit",
            [f"{_amount(workspace.pending)} not saved."],
            Entry("Review and save, then quit", partial(app.review, app.exit)),
            Entry("Keep them for next time, and quit", app.exit),
            Entry("Discard them, and quit", discard),
        )
    )


class ResumeMenu(Menu):
    async def do_close(self, then: Then | None = None) -> None:
        """Backing out resumes too: new answers would otherwise overwrite the old."""
        await super().do_close(then or self.entries.items[0].then)


async def offer_to_resume(app: BaseApp, recalled: Recalled) -> None:
    """`recalled` is what the workspace found for the files being opened."""
    if not (edits := recalled.edits):
        app.say(" ".join(recalled.messages), WARNING)
        return

    def resume() -> None:
        app.workspace.resume(recalled)
        refused = app.workspace.draft(next(iter(edits))).refused if len(edits) == 1 else []
        if refused:
            app.say(
                f"The file has changed; left out {counted(len(refused), 'answer')}. {refused[0]}", WARNING
            )
        else:
            app.say("Resumed.")

    await app.push_screen(
        ResumeMenu(
            "Unsaved work",
            [f"{_amount(edits)} left unsaved from last time.", *recalled.messages],
            Entry("Resume with them", resume),
            Entry("Discard them", lambda: app.workspace.discard_recalled(recalled)),
        )
    )


def _amount(edits: dict[Path, list[Edit]]) -> str:
    count = sum(map(len, edits.values()))
    place = next(iter(edits)).name if len(edits) == 1 else counted(len(edits), "file")
    return f"{counted(count, 'answer')} in {place} {'is' if count == 1 else 'are'}"
