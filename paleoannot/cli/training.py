"""`paleoannot train` and `paleoannot evaluate`: rebuild and score the models."""

from __future__ import annotations

from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paleoannot.cli.options import ANY_PATH, catalogue_option
from paleoannot.cli.output import json_option, progress, say, say_json, tell
from paleoannot.cli.training_field_of_study import evaluate_fields, train_fields
from paleoannot.errors import PaleoannotError

if TYPE_CHECKING:
    from paleoannot.ranking.terms import Terms
    from paleoannot.training.ranking.corpus import Corpus

_USAGE = "FOLDER [OPTIONS] | COMMAND [ARGS]..."
_folder_argument = click.argument("folder", type=ANY_PATH)
_thesaurus_option = click.option(
    "--thesaurus",
    type=ANY_PATH,
    metavar="FILE",
    help="NOAA's PaST thesaurus as gzipped JSON-LD, to learn which quantities have no term.",
)
_seed_option = click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
_steps_option = click.option(
    "--steps",
    type=click.IntRange(1),
    help="Training steps for each network. [default: by the amount of data]",
)


class _FirstByDefault(click.Group):
    """Arguments that name no subcommand go to the first one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *ctx.help_option_names):
            args = [next(iter(self.commands)), *args]
        return super().parse_args(ctx, args)


@click.group(cls=_FirstByDefault, options_metavar="", subcommand_metavar=_USAGE)
def train() -> None:
    """Build a model from your own data.

    `train FOLDER [--catalogue FILE] [--out DIR]` is short for `train recommender FOLDER …`.
    """


@click.group(cls=_FirstByDefault, options_metavar="", subcommand_metavar=_USAGE)
def evaluate() -> None:
    """Score the models.

    `evaluate FOLDER` is short for `evaluate paper FOLDER`.
    """


@train.command()
@_folder_argument
@catalogue_option
@_thesaurus_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="models",
    show_default=True,
    metavar="DIR",
    help="Write the model to DIR/recommender, for use with --models DIR.",
)
@_seed_option
@_steps_option
def recommender(
    folder: Path, catalogue: Path | None, thesaurus: Path | None, out: Path, seed: int, steps: int | None
) -> None:
    """Train the ranker on a folder of LiPD files."""
    corpus, terms = _read_corpus(folder, catalogue, thesaurus, seed)
    from paleoannot.training.ranking.build import build
    from paleoannot.training.ranking.fitting import Settings
    from paleoannot.training.ranking.report import validation_table

    if scores := build(corpus, terms, out / "recommender", Settings(steps), seed, progress):
        for line in validation_table(scores):
            say(line)
    else:
        tell("Too few curated studies could be held out to score the model.")
    tell(f"Wrote {out / 'recommender'}. Use it with --models {out}")
    if corpus.unreadable:
        raise SystemExit(1)


@evaluate.command()
@_folder_argument
@click.option("--plot", type=ANY_PATH, metavar="FILE", help="Also draw the MRR curves, as .png or .svg.")
@_seed_option
@json_option
def paper(folder: Path, plot: Path | None, seed: int, as_json: bool) -> None:
    """Repeat the PaleoRec paper's experiment.

    FOLDER, or FOLDER/paleorec, holds its train.csv, test.csv and published-metrics.json.
    """
    _start_torch()
    from paleoannot.training.ranking.paper import CUTOFFS, reproduce
    from paleoannot.training.ranking.report import paper_tables, plot_paper

    curves = reproduce(folder / "paleorec" if (folder / "paleorec").is_dir() else folder, seed)
    if as_json:
        for curve in curves:
            say_json({**asdict(curve), "k": CUTOFFS})
    else:
        for line in paper_tables(curves):
            say(line)
    if plot:
        plot_paper(curves, plot)


@evaluate.command()
@_folder_argument
@catalogue_option
@_thesaurus_option
@click.option(
    "--folds", type=click.IntRange(1, 5), default=5, show_default=True, help="Fifths to hold out in turn."
)
@_seed_option
@_steps_option
@json_option
def ablations(
    folder: Path,
    catalogue: Path | None,
    thesaurus: Path | None,
    folds: int,
    seed: int,
    steps: int | None,
    as_json: bool,
) -> None:
    """Score each kind of evidence, the GRU and the first author on LiPD files."""
    corpus, terms = _read_corpus(folder, catalogue, thesaurus, seed)
    from paleoannot.training.ranking.ablations import ablate
    from paleoannot.training.ranking.fitting import Settings
    from paleoannot.training.ranking.report import ablation_table

    trials = ablate(corpus, terms, Settings(steps), seed, folds, progress)
    if as_json:
        for trial, scores in trials.items():
            say_json({"trial": trial, "mrr": scores})
    else:
        for line in ablation_table(trials):
            say(line)
    if corpus.unreadable:
        raise SystemExit(1)


train.add_command(train_fields)
evaluate.add_command(evaluate_fields)


def _start_torch() -> None:
    if missing := [name for name in ("matplotlib", "onnx", "scipy", "torch") if not find_spec(name)]:
        raise PaleoannotError(f"this needs {', '.join(missing)}: install paleoannot[train]")
    from paleoannot.training.ranking.fitting import use_one_thread

    use_one_thread()


def _read_corpus(
    folder: Path, catalogue: Path | None, thesaurus: Path | None, seed: int
) -> tuple[Corpus, Terms]:
    _start_torch()
    from paleoannot.ranking.terms import Terms
    from paleoannot.training.ranking.corpus import read_corpus
    from paleoannot.vocabulary import load_vocabulary

    terms = Terms(load_vocabulary(local=False))
    corpus = read_corpus(folder, catalogue, terms, progress, seed, thesaurus)
    for problem in corpus.unreadable:
        tell(f"paleoannot: {problem}")
    tell(f"Learning from {len(corpus.examples):,} examples out of {corpus.files:,} files.")
    return corpus, terms
