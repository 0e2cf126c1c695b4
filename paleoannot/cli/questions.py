"""`paleoannot questions`."""

from pathlib import Path

import click

from paleoannot.cli.options import paths_argument
from paleoannot.cli.output import progress, say, tell
from paleoannot.errors import PaleoannotError


@click.command()
@paths_argument
def questions(paths: tuple[Path, ...]) -> None:
    """Print the questions for the authors, grouped by paper.

    They are those that were kept in the app: from a question about these files, or from a finding.
    """
    from paleoannot.lipd import find_files
    from paleoannot.questions.authors import kept_questions, letter, questions_in
    from paleoannot.questions.decisions import Rules
    from paleoannot.questions.log import Log, read_log
    from paleoannot.workers import for_each_file

    log = Log.of(paths)
    rules = Rules(read_log(log.path) if log.find() else [])
    jobs = dict.fromkeys(find_files(paths), ((), rules, kept_questions(tell)))
    found, failed = [], False
    for _, outcome in progress(for_each_file(questions_in, jobs), "files", len(jobs)):
        if isinstance(outcome, PaleoannotError):
            tell(f"paleoannot: {outcome}")
            failed = True
        else:
            found.append(outcome)
    if not (text := letter(found)):
        tell("No questions are kept for these files.")
    for line in text.splitlines():
        say(line)
    raise SystemExit(int(failed))
