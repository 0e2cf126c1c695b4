"""What holds for every text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.names import NAME, PROXY, SEASON, UNITS
from paleoannot.vocabulary import is_marker, load_vocabulary
from paleoannot.vocabulary.elements import NAMES
from paleoannot.vocabulary.spelling import key, words

vocabulary = load_vocabulary(local=False)
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
BITS = [
    *"/-_ ()[]^%‰±.,+²٣",
    "d18O",
    "age",
    "kyr",
    "BP",
    "cm",
    "g",
    "2",
    "sd",
    "log",
    "Mg",
    "Ca",
    "Jun",
    "((( ",
]
texts = st.text(max_size=30) | st.lists(st.sampled_from(BITS), max_size=8).map("".join)


@pytest.mark.parametrize("field", vocabulary.fields)
def test_every_term_is_itself_and_none_is_a_marker(field):
    for term in vocabulary.terms(field):
        found = vocabulary.standard(field, term)
        assert (found.term, found.kind) == (term, "same")
        assert not is_marker(term)


@pytest.mark.parametrize("field", vocabulary.fields)
@given(text=texts)
def test_any_text_gets_sound_matches(field, text):
    standard = vocabulary.standard(field, text)
    for found in (vocabulary.match(field, text), vocabulary.search(field, text)):
        assert [match for match in found if match.safe] == ([standard] if standard else [])
        assert len({match.term for match in found}) == len(found) <= 10
        assert all(vocabulary.is_term(field, match.term) and 0 <= match.score <= 1 for match in found)
        assert all(match.safe or match.reason for match in found)


@pytest.mark.parametrize("field", vocabulary.fields)
def test_the_bundled_spellings_are_those_that_the_code_gives(field):
    compiled = vocabulary.matcher(field).lexicon.compiled
    assert compiled.keys() >= {*vocabulary.terms(field)}
    assert compiled == {text: [key(text), *words(text)] for text in compiled}


@given(st.sampled_from(sorted(NAMES)), st.sampled_from(sorted(NAMES)), st.sampled_from([NAME, PROXY]))
def test_a_ratio_is_only_ever_itself(above, below, field):
    found = vocabulary.standard(field, f"{above}/{below}")
    assert found is None or found.term == f"{above}/{below}"


@given(st.sampled_from("pnumkM "), st.sampled_from(["g", "mol"]), st.sampled_from("mck "), st.integers(1, 3))
def test_a_prefix_or_power_is_never_lost(prefix, unit, length_prefix, power):
    above, below = f"{prefix}{unit}".strip(), f"{length_prefix}m".strip()
    found = vocabulary.standard(UNITS, f"{above} {below}-{power} a-1")
    written = f"{above}/{below}{power if power > 1 else ''}/yr"
    assert (found and found.term) == (written if vocabulary.is_term(UNITS, written) else None)


@given(st.integers(0, 11), st.integers(2, 11), st.sampled_from([",", " ", ", ", ";"]))
def test_a_run_of_months_is_its_term_or_nothing(first, length, separator):
    run = [(first + step) % 12 for step in range(length)]
    term = f"{MONTHS[run[0]]}-{MONTHS[run[-1]]}"
    found = vocabulary.standard(SEASON, separator.join(str(month + 1) for month in run))
    assert (found and found.term) == (term if vocabulary.is_term(SEASON, term) else None)


@pytest.mark.parametrize("field", vocabulary.fields)
def test_prose_is_never_a_term(field):
    assert vocabulary.standard(field, "temperature " * 100_000) is None
    assert not any(match.safe for match in vocabulary.match(field, "cm " * 100_000))
