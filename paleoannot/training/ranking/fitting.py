"""Training one network, with evidence and earlier answers hidden at random."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from paleoannot import names
from paleoannot.ranking import layout
from paleoannot.ranking.model import Flags, Integers, Numbering
from paleoannot.training.ranking.encoding import NO_TARGET, Course
from paleoannot.training.ranking.network import Network

AFTER_KIND = layout.CHAIN.index(names.KIND) + 1
_AFTER_NAME = layout.CHAIN.index(names.NAME) + 1
_BATCH = 128
_DRAWS_PER_EXAMPLE = 20
_FEWEST_STEPS, _MOST_STEPS = 150, 7000
_CHAIN_ONLY_SHARE = 0.03
# These tell one study from another, so the network could use them to learn each study by heart.
_CONTEXT = ("titles", "site", "sibling headers", "notes", "statements")
# Fields that fewer columns have, and that the header does not give away, get more of the training.
_EMPHASIS = {
    names.PROXY: 2,
    names.VARIABLE: 2,
    names.DETAIL: 2.5,
    names.SEASON: 2.5,
    names.ARCHIVE: 0.3,
    names.KIND: 0.4,
}


@dataclass(frozen=True)
class Settings:
    steps: int | None = None
    """By default, enough to draw each example about twenty times."""
    learning_rate: float = 0.006
    weight_decay: float = 0.1
    dropout: float = 0.4
    group_dropout: float = 0.12
    context_dropout: float = 0.3
    feature_dropout: float = 0.25
    rarity: float = 3.0
    """A feature of n studies is also hidden with chance rarity / (rarity + n), as a new study lacks it."""


def use_one_thread() -> None:
    """The networks are too small to gain from more, and a seed then gives the same model every time."""
    torch.set_num_threads(1)


def fit(course: Course, used: Flags, settings: Settings, seed: int) -> Network:
    """On the examples that are `used`."""
    use_one_thread()
    torch.manual_seed(seed)
    steps = settings.steps or min(
        max(int(used.sum()) * _DRAWS_PER_EXAMPLE // _BATCH, _FEWEST_STEPS), _MOST_STEPS
    )
    random, numbering = np.random.default_rng(seed), course.numbering
    network = Network(numbering, settings.dropout)
    optimiser = torch.optim.AdamW(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    warm_up = max(steps // 20, 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1 - step / steps)
    )
    weights = course.weights * used[:, None] * np.array([_EMPHASIS.get(field, 1) for field in layout.CHAIN])
    # Weighty examples are drawn more often, so that few draws are wasted.
    totals = weights.sum(axis=1)
    survival = (
        (1 - settings.feature_dropout) * course.feature_studies / (course.feature_studies + settings.rarity)
    )
    for drawn in random.choice(len(totals), (steps, _BATCH), p=totals / totals.sum()):
        encoded = [course.encoded[number] for number in drawn]
        chain = _gappy(np.array([each.chain for each in encoded]), numbering, random)
        shown = _random_groups(settings, random) | course.needs[drawn]
        shown[:, layout.GROUPS.index("name matches")] &= chain[:, _AFTER_NAME] < numbering.unanswered[0]
        numbers = np.concatenate([each.features for each in encoded])
        batch = numbering.batch(encoded, shown, random.random(len(numbers)) < survival[numbers])
        surprise = _surprise(network.logits(batch._replace(chain=chain)), course, drawn)
        optimiser.zero_grad()
        torch.autograd.backward(
            (surprise * torch.from_numpy(weights[drawn] / totals[drawn, None])).sum() / _BATCH
        )
        optimiser.step()
        schedule.step()
    return network.eval()


def _surprise(logits: Tensor, course: Course, drawn: Integers) -> Tensor:
    """[example, step]: at each answer and, after "none applies", at the next best among the terms alone."""
    fields = torch.split(logits, [len(places) for places in course.numbering.candidates.values()], 1)
    of_terms = torch.stack([field[:, :-1].logsumexp(1) for field in fields], 1)
    of_all = torch.logaddexp(of_terms, torch.stack([field[:, -1] for field in fields], 1))
    targets, next_best = torch.from_numpy(course.targets[drawn]), torch.from_numpy(course.next_best[drawn])
    further = (of_terms - logits.gather(1, next_best.clamp(min=0))) * (next_best != NO_TARGET)
    return of_all - logits.gather(1, targets.clamp(min=0)) + further


def _random_groups(settings: Settings, random: np.random.Generator) -> Flags:
    """What a column already holds gives its answer away, so that is hidden most."""
    chances = np.where(np.isin(layout.GROUPS, _CONTEXT), settings.context_dropout, settings.group_dropout)
    chances[np.isin(layout.GROUPS, [*layout.HELD.values(), "peers"])] = 0.6
    shown = random.random((_BATCH, len(layout.GROUPS))) >= chances
    return np.asarray(shown & (random.random((_BATCH, 1)) >= _CHAIN_ONLY_SHARE))


def _gappy(chain: Integers, numbering: Numbering, random: np.random.Generator) -> Integers:
    chances = np.full(len(layout.CHAIN), 0.1)
    chances[[AFTER_KIND, _AFTER_NAME]] = 0.6, 0.15
    return np.where(random.random(chain.shape) < chances, numbering.unanswered, chain)
