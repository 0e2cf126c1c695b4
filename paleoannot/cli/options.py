"""Arguments that several commands share."""

from pathlib import Path

import click

# Not checked here: a missing or unreadable file fails alone, with exit status 1, and the rest are done.
ANY_PATH = click.Path(path_type=Path, readable=False)

paths_argument = click.argument("paths", nargs=-1, required=True, type=ANY_PATH, metavar="PATH...")
out_option = click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write there, keeping paths relative to each PATH, and leave the inputs alone.",
)
models_option = click.option(
    "--models", type=ANY_PATH, metavar="DIR", help="Use the models that `paleoannot train` wrote there."
)
catalogue_option = click.option(
    "--catalogue", type=ANY_PATH, metavar="FILE", help="LiPDverse's index of columns, as .csv or .csv.gz."
)
