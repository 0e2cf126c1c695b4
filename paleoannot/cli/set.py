"""`paleoannot set`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paleoannot.cli.changing import Changing, dry_run_option, force_option
from paleoannot.cli.options import out_option, paths_argument
from paleoannot.cli.output import tell
from paleoannot.errors import PaleoannotError

if TYPE_CHECKING:
    from paleoannot.editing.draft import Draft
    from paleoannot.schema.address import Address


class _ListingFields(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from paleoannot.schema.address import Address
        from paleoannot.schema.fields import COLUMN_OWNERS, DATASET_OWNERS, fields_of

        for heading, owners in (("Fields of the data set", DATASET_OWNERS), ("With --column", COLUMN_OWNERS)):
            with formatter.section(heading):
                for owner in owners:
                    formatter.write_text(
                        ", ".join(Address("", field.name).name for field in fields_of(owner))
                    )


# Unknown options pass, so that a value such as -27.85 does.
@click.command("set", cls=_ListingFields, context_settings={"ignore_unknown_options": True})
@click.argument("field")
@click.argument("value")
@paths_argument
@click.option("--column", metavar="ID", help="A TSid, or a position such as 1.2.3 (c1.2.3 in chronData).")
@click.option("--interpretation", type=click.IntRange(1), default=1, metavar="N", help="Default: the first.")
@dry_run_option
@out_option
@force_option
def set_(
    field: str,
    value: str,
    paths: tuple[Path, ...],
    column: str | None,
    interpretation: int,
    dry_run: bool,
    out: Path | None,
    force: bool,
) -> None:
    """Make one edit and save it as the app does.

    An empty VALUE clears the field, and "none applies" or "not known" records why it is empty.
    "keep as written" records that its text is meant, so that it is not asked about again.
    Later items are numbered, as in pub2.doi or interpretation2.basis. For a whole item such as
    pub2, VALUE is BibTeX, RIS or a file of either to fill it, a number to move it, or empty to
    remove it.
    """
    for path in paths:
        if str(path).startswith("-") and not path.exists():
            raise click.NoSuchOption(str(path))
    address = _address(field, column, interpretation)
    run = Changing("set", paths, out, dry_run, force, sentences=True)
    if address.definition.unique and len(run.targets) > 1:
        raise click.UsageError(f"no two files may share a {field}; give one file")
    if [*run.change(dict.fromkeys(run.targets, partial(_edit, address, value)))]:
        _note_if_non_standard(address, value.strip())
    raise SystemExit(int(run.failed))


def _address(name: str, column: str | None, interpretation: int) -> Address:
    from paleoannot.schema.address import Address, split_number
    from paleoannot.schema.fields import find_field

    field = split_number(name)[0]
    if not find_field(field, column is not None) and find_field(field, column is None):
        raise click.UsageError(f"{name} {'needs' if column is None else 'takes no'} --column")
    if interpretation > 1 and name.partition(".")[0] != "interpretation":
        raise click.UsageError(f"{name} takes no --interpretation")
    try:
        return Address.parse(name, column or "", interpretation - 1)
    except PaleoannotError as error:
        raise click.UsageError(str(error)) from error


def _edit(address: Address, value: str, draft: Draft) -> None:
    from paleoannot.editing.setting import edits_to_set

    target = draft.dataset.column(address.column) if address.column else draft.dataset
    for edit in edits_to_set(target, address, value):
        draft.apply(edit)


def _note_if_non_standard(address: Address, value: str) -> None:
    from paleoannot.editing.edits import KEEP, is_standard, standard_form

    if value.lower() not in ("", KEEP) and not is_standard(
        address.field, value, address.column.startswith("c")
    ):
        match = standard_form(address.field, value)
        tell(f"'{value}' is not a standard term" + (f"; the standard one is '{match.term}'" if match else ""))
