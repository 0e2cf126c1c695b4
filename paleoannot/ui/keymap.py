"""The commands whose keys can be changed in the settings."""

from paleoannot.errors import PaleoannotError
from paleoannot.settings import Settings, settings_path
from paleoannot.ui.folder.file_stepper import FileStepper
from paleoannot.ui.folder.overview import OverviewScreen
from paleoannot.ui.folder.queue import QueueScreen


def command_names() -> set[str]:
    screens = (FileStepper, OverviewScreen, QueueScreen)
    return {binding.id for screen in screens for binding in screen.declared_bindings() if binding.id}


def check_keymap(settings: Settings) -> None:
    if unknown := settings.keys.keys() - command_names():
        known = ", ".join(sorted(command_names()))
        raise PaleoannotError(f"{settings_path()}: unknown command {min(unknown)}; the commands are {known}")
