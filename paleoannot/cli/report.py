"""`paleoannot report`."""

from pathlib import Path

import click

from paleoannot.cli.options import ANY_PATH, paths_argument
from paleoannot.cli.output import progress, tell
from paleoannot.text import counted


@click.command()
@paths_argument
@click.option("-o", "--output", required=True, type=ANY_PATH, metavar="FILE.html", help="The page to write.")
@click.option("--title", help="The page's heading. Default: the folder's name.")
@click.option(
    "--standard",
    "standards",
    multiple=True,
    metavar="NAME",
    help="Judge readiness by this standard or file; may be repeated. Default: those of compilations.",
)
@click.option("--where", default="", metavar="FILTER", help="Only the files that this filter picks.")
@click.option("--force", is_flag=True, help="Replace a file that is not an earlier report on these files.")
def report(
    paths: tuple[Path, ...],
    output: Path,
    title: str | None,
    standards: tuple[str, ...],
    where: str,
    force: bool,
) -> None:
    """Write one web page about the files, to read or to mail.

    It has a map, coverage through time, findings, duplicates, readiness, what curation changed,
    and a table that opens each data set with its plots. The page loads nothing from anywhere.
    """
    from paleoannot.compilation.filtering import FilterError
    from paleoannot.exporting.report.writing import SUFFIXES, write_report

    if output.suffix.lower() not in SUFFIXES:
        raise click.UsageError(f"{output}: the report is a web page, so its name must end in .html")
    try:
        written = write_report(
            paths,
            output,
            title or "",
            standards,
            where,
            force,
            lambda each, count: progress(each, "files", count),
        )
    except FilterError as error:
        raise click.UsageError(str(error)) from None
    for message in (*filter(None, [written.trouble]), *written.failures):
        tell(f"paleoannot: {message}")
    tell(f"Wrote {output}, on {counted(written.files, 'file')} ({written.size / 1e6:.1f} MB).")
    if written.failures:
        raise SystemExit(1)
