"""What holds of a verdict whatever the weights are."""

import copy

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from paleoannot import names
from paleoannot.errors import PaleoannotError
from paleoannot.locations import bundled
from paleoannot.questions.decide import FIELDS
from paleoannot.questions.verdicts import KEEP, Ask
from paleoannot.ranking import layout
from paleoannot.ranking.clues import clues_for
from paleoannot.ranking.features import features_of
from paleoannot.ranking.observation import Observer
from paleoannot.ranking.ranker import Ranker
from paleoannot.ranking.statements import asserted, seasons_in
from paleoannot.ranking.terms import Terms
from paleoannot.ranking.values import summarise
from paleoannot.schema.values import NoValue
from paleoannot.vocabulary import is_marker, load_vocabulary

EVERY = 1000


def offered(decider, column, field):
    return [option.term for option in decider.decide(column, field, limit=EVERY).options]


@pytest.fixture
def credulous(decider, monkeypatch):
    """With no bar, so that only a doubt or a blocker can keep the first option from being sure."""
    for field in layout.CHAIN:
        monkeypatch.setitem(decider.ranker.model.contents.sure_from, field, {"any": 0})
    return decider


@pytest.mark.parametrize(
    ("columns", "field", "words"),
    [
        ([{"variableName": "d18O (cm)"}], names.UNITS, "cm"),
        (
            [{"variableName": "depth", "units": "fathoms"}, {"variableName": "depth (m)"}],
            names.NAME,
            "only one",
        ),
        ([{"variableName": "d18O", "values": ["NaN"] * 3}], names.UNITS, "no values"),
        ([{"variableName": "d18O", "proxy": "my own"}], names.PROXY, "my own"),
        ([{"variableName": "SST"}], names.SEASON, "still open"),
    ],
)
def test_what_blocks_an_answer_is_said_in_words(credulous, opened, columns, field, words):
    verdict = credulous.decide(opened(*columns).columns[-1], field)
    assert not verdict.sure
    assert words in verdict.blocker


@pytest.mark.parametrize(
    ("column", "units"),
    [
        ({"variableName": "Time [ka BP]"}, "yr ka"),
        ({"variableName": "Sr/Ca (umol/mol)", "values": [9.1, 9.2, 9.0]}, "umol/mol"),
        ({"variableName": "Temperature (K)", "values": [24, 25, 23]}, KEEP),
        ({"variableName": "Th232", "units": "ppt"}, KEEP),
    ],
)
def test_other_units_than_those_stated_are_never_sure(credulous, opened, column, units):
    verdict = credulous.decide(opened(column).columns[0], names.UNITS)
    assert verdict.first.term == units or not verdict.sure
    assert units in [option.term for option in verdict.options]


def test_only_a_chronology_is_offered_its_names(decider, opened):
    column = {"variableName": "238U"}
    paleo, chron = opened(column, chron=[column]).columns
    watched = {"238U", "U238", "age14CUnc"}
    assert watched & {*offered(decider, paleo, names.NAME)} == {"238U"}
    assert watched & {*offered(decider, chron, names.NAME)} == {"U238", "age14CUnc"}


@pytest.mark.parametrize("field", [names.PROXY, names.VARIABLE])
def test_an_error_an_axis_and_text_surely_have_no_proxy_or_interpretation(decider, opened, field):
    words = {"variableName": "zq", "values": ["wood", "leaf", "twig"]}
    dataset = opened({"variableName": "d18O_error"}, {"variableName": "year"}, words)
    verdicts = [decider.decide(column, field) for column in dataset.columns]
    assert [(each.first.term, each.sure) for each in verdicts] == [(NoValue.NONE_APPLIES, True)] * 3


def test_what_the_file_holds_is_first(decider, opened):
    for field, term in ((names.KIND, "inferred"), (names.UNITS, "yr BP"), (names.UNITS, "mm")):
        verdict = decider.decide(opened({"variableName": "year", field: term}).columns[0], field)
        assert (verdict.first.term, verdict.first.origin, verdict.changes) == (term, "file", False)


def test_an_inferred_column_resumes_its_sources_chain(decider, opened):
    meaning = {"variable": "salinity", "variableDetail": "lagoon water", "seasonality": "Mar-May"}
    source = {"variableName": "Ba/Ca", "interpretation": [meaning]}
    column = opened(source, {"variableName": "recon", "inferredFrom": "Ba/Ca"}).columns[1]
    verdicts = [
        decider.decide(column, field) for field in (names.PROXY, names.VARIABLE, names.DETAIL, names.SEASON)
    ]
    assert [verdict.first.term for verdict in verdicts] == ["Ba/Ca", *meaning.values()]
    assert {verdict.reason for verdict in verdicts} == {"as its source column"}


def test_a_second_interpretation_is_never_sure(credulous, opened):
    column = opened({"variableName": "SST", "interpretation": [{"variable": "temperature"}]}).columns[0]
    assert not credulous.decide(column, names.VARIABLE, item=1).sure


def test_a_supposed_answer_counts_unless_it_is_no_term(decider, opened):
    column = opened({"variableName": "zq"}).columns[0]
    plain, zinc, kept = (
        decider.decide(column, names.UNITS, supposing={names.NAME: n}) for n in ("", "zinc", KEEP)
    )
    assert kept == plain != zinc


def test_many_verdicts_at_once_are_those_given_singly(decider, opened):
    headers = ("depth", "Age (ka)", "d18O ruber", "SD", "SST", "notes")
    asks = [
        Ask(c, field) for c in opened(*({"variableName": h} for h in headers)).columns for field in FIELDS
    ]
    for ask, together in zip(asks, decider.decide_many(asks), strict=True):
        alone = decider.decide(ask.target, ask.field)
        assert (together.first.term, together.sure) == (alone.first.term, alone.sure)
        assert together.first.probability == pytest.approx(alone.first.probability, abs=1e-3)


def test_hidden_evidence_cannot_leak(ranker, opened):
    """Two columns differ in every kind of evidence. Each kind moves the scores only while it is shown."""
    one = opened(
        {
            "variableName": "d18O (permil)",
            "units": "permil",
            "description": "winter rainfall",
            "values": [-4, -5],
        },
        {"variableName": "year"},
    )
    other = opened(
        {"variableName": "SST (degC)", "units": "degC", "description": "summer warmth", "values": [24, 28]},
        {"variableName": "pollen"},
        geo={"geometry": {"coordinates": [-120, 62]}},
        pub=[{"title": "Holocene chironomid temperatures"}],
    )

    def scores(dataset, shown):
        seen = Observer(dataset, ranker.terms).observe(dataset.columns[0])
        encoded = ranker.model.numbering.encode(
            features_of(seen, ranker.terms), clues_for(seen, ranker.terms), {}
        )
        hidden = [kind for kind in layout.EVIDENCE_KINDS if kind != shown]
        return ranker.model.logits([encoded], np.array([layout.groups_without(*hidden)]))

    kinds = (None, *layout.EVIDENCE_KINDS)
    assert [kind for kind in kinds if not np.allclose(scores(one, kind), scores(other, kind))] == [*kinds[1:]]


def test_identifiers_are_not_evidence(decider, opened):
    plain = opened({"variableName": "SST"})
    named = opened({"variableName": "SST", "TSid": "Ocean2kHR_010"}, dataSetName="Ocn-Mentawai.Abram.2008")
    assert decider.settle(plain) == decider.settle(named)


def test_the_vocabulary_may_gain_terms_after_training(decider, opened):
    vocabulary = copy.copy(load_vocabulary())
    vocabulary._matchers = {}
    terms = vocabulary.matcher(names.NAME).lexicon.terms
    terms["clumpedD47"] = terms["d18O"]
    decider.ranker = Ranker(bundled("bundled_models") / "recommender", Terms(vocabulary))
    assert "clumpedD47" in offered(decider, opened({"variableName": "clumpedD47"}).columns[0], names.NAME)


def test_the_archive_is_ranked_with_or_without_columns(decider, opened):
    assert (
        decider.decide(opened({"variableName": "d18O"}, archiveType="tree"), names.ARCHIVE).first.term
        == "Wood"
    )
    bare = opened({"variableName": "d18O"}, paleoData=None, archiveType=None)
    assert len(decider.decide(bare, names.ARCHIVE).options) == 5


def test_a_field_outside_the_chain_is_refused(decider, opened):
    with pytest.raises(PaleoannotError, match="description"):
        decider.decide(opened({"variableName": "d18O"}).columns[0], "description")


@pytest.mark.parametrize(
    ("sentence", "seasons"),
    [
        ("Ring width tracks June to August temperature.", {"Jun-Aug"}),
        ("It may reflect DJF rainfall rather than summer warmth.", {"Dec-Feb"}),
        ("Although winter snow matters, it records mean July temperature.", {"Jul"}),
        ("Correlated with May, June and July rain", {"May-Jul"}),
    ],
)
def test_a_sentence_gives_the_seasons_that_it_asserts(ranker, sentence, seasons):
    assert {*seasons_in(asserted(sentence), ranker.terms)} == seasons


TEXT = st.one_of(st.text(max_size=30), st.sampled_from(["deleteMe", "needsToBeChanged", "NA", "x" * 5000]))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(header=TEXT, held=TEXT, place=st.lists(st.floats(), max_size=3))
def test_any_column_gets_options_in_the_order_of_their_odds_and_no_marker(
    decider, opened, header, held, place
):
    meaning = dict.fromkeys(("variable", "variableDetail", "seasonality", "basis"), held)
    column = {"variableName": header, "units": held, "proxy": held, "interpretation": [meaning]}
    dataset = opened(column, column, geo={"geometry": {"coordinates": place}})
    for field in FIELDS:
        verdict = decider.decide(dataset.columns[0], field)
        odds = [option.probability for option in verdict.options if option.origin == "model"]
        assert odds == sorted(odds, reverse=True), field
        assert sum(odds) <= 1.00001
        assert not any(is_marker(option.term) or not option.term for option in verdict.options)
        is_likely = verdict.first.origin == "model" and verdict.first.probability >= 0.9
        assert verdict.sure or verdict.blocker or not is_likely


@given(st.lists(st.floats(), max_size=20))
def test_any_values_can_be_summed_up(numbers):
    assert summarise(numbers, lambda: map(str, numbers)).traits
