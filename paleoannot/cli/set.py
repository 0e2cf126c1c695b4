"""`paleoannot set`."""

from pathlib import Path

import click

from paleoannot import names
from paleoannot.cli.options import out_option, paths_argument
from paleoannot.cli.output import progress, say, tell
from paleoannot.errors import PaleoannotError


@click.command("set")
@click.argument("field", type=click.Choice([*names.ROOT_FIELDS, *names.COLUMN_FIELDS]), metavar="FIELD")
@click.argument("value")
@paths_argument
@click.option("--column", metavar="ID", help="A TSid, or a position such as 1.2.3 (c1.2.3 in chronData).")
@click.option("--interpretation", type=click.IntRange(1), default=1, metavar="N", help="Default: the first.")
@out_option
def set_(
    field: str, value: str, paths: tuple[Path, ...], column: str | None, interpretation: int, out: Path | None
) -> None:
    """Make one edit and save it as the app does.

    FIELD is archiveType or fieldOfStudy, or with --column: variableType, variableName,
    inferredFrom, proxy, units, or interpretation.variable, .variableDetail, .seasonality,
    .direction or .scope. An empty VALUE clears the field.
    """
    from paleoannot.api import LipdFile
    from paleoannot.curation.edits import is_standard, standard_form
    from paleoannot.curation.outputs import plan_outputs

    if (column is None) != (field in names.ROOT_FIELDS):
        raise click.UsageError(f"{field} {'needs' if column is None else 'takes no'} --column")
    failed = False
    for path, target in progress(plan_outputs(paths, out).items(), "files"):
        try:
            file = LipdFile(path)
            file.edit(field, value, column, interpretation - 1)
            saved = file.save(target)
        except PaleoannotError as error:
            tell(f"paleoannot: {error}")
            failed = True
            continue
        for change in saved.changes:
            say(f"{target}: {change.sentence}")
        for message in saved.warnings if saved.changes else [f"{target}: no change"]:
            tell(message)
    if value.strip() and not failed and not is_standard(field, value.strip()):
        match = standard_form(field, value)
        tell(f"'{value}' is not a standard term" + (f"; the standard one is '{match.term}'" if match else ""))
    raise SystemExit(int(failed))
