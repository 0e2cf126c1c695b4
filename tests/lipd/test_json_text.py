import json

from hypothesis import given
from hypothesis import strategies as st

from paleoannot.lipd.json_text import parse, rewrite

# No float is whole, since Python holds 1.0, 1 and True equal and no edit writes a number.
scalars = st.none() | st.integers(2, 9) | st.floats(0.1, 0.9) | st.text('ab"\\,:{]é\n', max_size=4)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text('ab,"', max_size=2), inner, max_size=4)
    ),
)


@given(values, values, st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_any_value_can_be_rewritten_into_any_other(old, new, indent, as_ascii):
    text = json.dumps({"a": old}, indent=indent, ensure_ascii=as_ascii)
    assert rewrite(text, {"a": old}) == text
    assert parse(rewrite(text, {"a": new})) == {"a": new}


def test_all_else_keeps_its_spelling():
    text = '\ufeff{"a":1.0011e-06,"b" : [1.50, NaN, 1E400],"c":"\\u00e9é","d":1,"d":2,\r\n "units": "AD"}\r\n'
    assert rewrite(text, parse(text) | {"units": "yr AD"}) == text.replace('"AD"', '"yr AD"')


def test_items_keep_their_spelling_when_others_come_and_go():
    text = '{"log": [{"n": 1.50}, {"n": 2.50}], "single": {"n": 3.50}}'
    new = {"log": [{"n": 2.5}], "single": [{"new": "x"}, {"n": 3.5}]}
    assert rewrite(text, new) == '{"log": [ {"n": 2.50}], "single": [{"new": "x"},{"n": 3.50}]}'
