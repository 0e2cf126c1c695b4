"""`paleoannot replay`."""

from collections import Counter
from functools import partial
from pathlib import Path

import click

from paleoannot.cli.changing import Changing, dry_run_option, force_option, report_left
from paleoannot.cli.options import ANY_PATH, out_option, paths_argument
from paleoannot.cli.output import say


@click.command()
@click.argument("log", type=ANY_PATH)
@paths_argument
@dry_run_option
@out_option
@force_option
def replay(log: Path, paths: tuple[Path, ...], dry_run: bool, out: Path | None, force: bool) -> None:
    """Make the decisions in a log again, on other files.

    LOG is a decision log from the app, or a folder that was curated in it. A decision applies
    only to columns with the same value, context and description, and values of the same kind.
    A rename that would change what other readers find is left for a person.
    """
    from paleoannot.questions.authors import questions_from_log
    from paleoannot.questions.decisions import Rules
    from paleoannot.questions.log import read_named_log
    from paleoannot.questions.replay import replay as replaying

    rules = Rules(read_named_log(log))
    run = Changing("replay", paths, out, dry_run, force)
    left: Counter[tuple[str, str]] = Counter()
    for path, replayed in run.change(dict.fromkeys(run.targets, partial(replaying, rules))):
        left.update(replayed.left)
        for reason in replayed.held_back:
            say(f"{path}: {reason}")
        for question in questions_from_log(replayed.asked):
            say(f"{path}: ask the author: {' '.join(question)}")
    run.report()
    report_left(left)
    raise SystemExit(int(run.failed))
