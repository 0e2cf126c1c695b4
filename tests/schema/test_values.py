import pytest
from hypothesis import given
from hypothesis import strategies as st

from paleoannot.errors import PaleoannotError
from paleoannot.schema.address import Address
from paleoannot.schema.coordinates import parse_position
from paleoannot.schema.fields import LISTS, all_fields
from paleoannot.schema.values import NoValue, parse_value, value_text


def parse(name, text):
    return parse_value(Address.parse(name, "1.1.1" if name[0] in "iu" else "").definition, text)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        *(
            ("geo.latitude", text, 27.85)
            for text in ("27°51'N", "N 27° 51′", "27 51 00 n", "27:51", "+27.85")
        ),
        *(
            ("geo.latitude", text, -27.85)
            for text in ("27.85 S", "-27,85", "−27.85°", "27º51’00”S", "-27°51'")
        ),
        *(
            ("geo.latitude", text, -33.5)
            for text in ("33°.5 S", "33°,5S", "33.5s", "33o30'S", "33d 30m S", "33°30's", "33\u00a030\u202fS")
        ),
        *(
            ("geo.latitude", text, -33.508333)
            for text in ("33°30'.5 S", "33d30m30s S", "S 33°30'30s", "33°30'30S")
        ),
        *(("geo.latitude", text, 33.508333) for text in ("33°30'30s", "33d30m30s", "33 deg 30 min 30 sec N")),
        ("geo.latitude", "33°30'15\".5 S", -33.504306),
        ("geo.longitude", "70°30'36s", 70.51),
        *(
            ("pub1.doi", text, "10.1002/a_b<1>2-#")
            for text in (
                "10.1002/a_b%3C1%3E2-%23",
                "10.1002/a_b&lt;1&gt;2-#",
                r"10.1002/a\_b{\textless}1$>$2‐\#",
            )
        ),
        *(
            ("pub1.doi", text, "10.1002/jqs.1")
            for text in (
                "https://doi.org/10.1002/jqs.1?via%3Dihub",
                "10.1002/jqs.1#section-2",
                "https://onlinelibrary.wiley.com/doi/full/10.1002/jqs.1/abstract",
                "(doi:10.1002/jqs.1).",
            )
        ),
        *(
            ("pub1.author", text, (text,))
            for text in (
                "Centre for Ice and Climate",
                "National Oceanic and Atmospheric Administration",
                "Department of Earth & Ocean Sciences, University of Aa",
                "U.S. Fish and Wildlife Service",
            )
        ),
        ("pub1.author", "Aa, B. and Centre for Ice and Climate", ("Aa, B.", "Centre for Ice and Climate")),
        ("pub1.author", "Centre for Ice and Climate and B. Aa", ("Centre for Ice and Climate", "B. Aa")),
        ("pub1.author", "Aa, B., Centre for Ice and Climate", ("Aa, B.", "Centre for Ice and Climate")),
        ("pub1.author", "Service, B. and Cc, D.", ("Service, B.", "Cc, D.")),
        ("pastDataType", "Pollen", "pollen"),
        ("geo.latitude", "27,850", 27.85),
        ("geo.latitude", "-0°30'", -0.5),
        ("geo.latitude", "27°51.6'N", 27.86),
        ("geo.latitude", "12 degrees south", -12),
        ("geo.longitude", "70°30'36\"W", -70.51),
        ("geo.longitude", "70.123456789E", 70.123456789),
        ("geo.elevation", "2477 m", 2477),
        ("geo.elevation", "-3200,5 m a.s.l.", -3200.5),
        ("geo.elevation", "0", 0),
        *(
            ("pub1.doi", f"{before}10.1029/2019PA003632", "10.1029/2019PA003632")
            for before in ("", "doi:", "DOI: ", "doi ", "https://doi.org/", "http://dx.doi.org/", "doi.org/")
        ),
        (
            "pub1.doi",
            "https://doi.org/10.1130/0091(2000)28%3C7:A%3E2.0.CO;2",
            "10.1130/0091(2000)28<7:A>2.0.CO;2",
        ),
        ("pub1.doi", "https://doi.pangaea.de/10.1594/PANGAEA.1.", "10.1594/PANGAEA.1"),
        ("pub1.year", "2003", 2003),
        ("pub1.abstract", "Two\n lines", "Two lines"),
        ("pub1.author", "Aa, B.; Cc, D.E.", ("Aa, B.", "Cc, D.E.")),
        ("pub1.author", "Aa, B., Cc, D. E., and Ff, G.", ("Aa, B.", "Cc, D. E.", "Ff, G.")),
        ("pub1.author", "Aa, Bb and Cc, Dd", ("Aa, Bb", "Cc, Dd")),
        ("pub1.author", "B. Aa, D.E. Cc & G. Ff", ("B. Aa", "D.E. Cc", "G. Ff")),
        ("pub1.author", "Aa, Bb C.", ("Aa, Bb C.",)),
        ("pub1.author", "de Aa, Bb C.", ("de Aa, Bb C.",)),
        ("pub1.author", "Van Aa, Bb C.", ("Van Aa, Bb C.",)),
        ("pub1.author", "Aa, B., C. Le Dd, E. Ff, and G.H. Ii", ("Aa, B.", "C. Le Dd", "E. Ff", "G.H. Ii")),
        ("pub1.author", "Aa Bb, Cc Dd;", ("Aa Bb, Cc Dd",)),
        ("isPrimary", "No", False),
        ("uncertaintyAnalytical", "±0,05", 0.05),
        ("interpretation.rank", "Not known", NoValue.NOT_KNOWN),
    ],
)
def test_values_are_taken_as_people_type_them(name, text, value):
    parsed = parse(name, text)
    assert (parsed, type(parsed)) == (value, type(value))


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("geo.latitude", "95", "between -90 and 90"),
        ("geo.latitude", "27.85 W", "N or S"),
        ("geo.latitude", "-27.85 S", "not both"),
        ("geo.latitude", "27°75'N", "below 60"),
        ("geo.latitude", "27.5 30", "only the last"),
        ("geo.latitude", "33 30 15 s", "seconds or south"),
        ("pastDataType", "polen", "nearest are pollen"),
        ("geo.latitude", "nan", "decimal degrees"),
        ("geo.longitude", "190", "between -180 and 180"),
        ("geo.elevation", "2,477", "could be 2477 or 2.477"),
        ("geo.elevation", "8000 ft", "a number"),
        ("geo.elevation", "1e999", "a number"),
        ("pub1.year", "203", "between 1500"),
        ("pub1.year", "2003.5", "whole number"),
        ("pub1.doi", "https://example.org/paper", "a DOI looks like"),
        ("pub1.author", "Aa, Bb, Cc", "semicolon"),
        ("pub1.author", "Aa Bb, Cc Dd", "semicolon"),
        ("isPrimary", "maybe", "yes or no"),
        ("uncertaintyAnalytical", "-1", "0 or more"),
    ],
)
def test_a_value_of_the_wrong_type_or_range_is_refused_with_the_reason(name, text, reason):
    with pytest.raises(ValueError, match=reason):
        parse(name, text)


@given(
    st.sampled_from([*{f.type: f for f in all_fields()}.values()]), st.text("0159.,;-°' NSeaB/", max_size=8)
)
def test_a_value_reads_back_from_its_own_text(field, text):
    try:
        value = parse_value(field, text)
    except ValueError:
        return
    assert parse_value(field, value) == value
    assert field.type == "people" or parse_value(field, value_text(value)) == value


@given(st.integers(0, 179), st.integers(0, 59), st.integers(0, 59), st.sampled_from("EW"))
def test_degrees_minutes_and_seconds(degrees, minutes, seconds, side):
    expected = (degrees + minutes / 60 + seconds / 3600) * (1 if side == "E" else -1)
    assert parse("geo.longitude", f"{degrees}°{minutes}'{seconds}\"{side}") == pytest.approx(
        expected, abs=1e-6
    )


def test_every_address_reads_back_from_its_name():
    for field in all_fields():
        for item in (0, 1) if field.owner in LISTS else (0,):
            address = Address("1.1.1" * field.on_column, field.name, item)
            assert Address.parse(address.name, address.column) == address


@pytest.mark.parametrize(
    ("name", "hint"), [("latitude", "geo.latitude"), ("pub2.titel", "pub2.title"), ("units", "of a column")]
)
def test_a_name_that_is_no_field_gets_a_hint(name, hint):
    with pytest.raises(PaleoannotError, match=hint):
        Address.parse(name)


@pytest.mark.parametrize(
    "text",
    [
        "-33.5, -70.5",
        "-33.5,-70.5",
        "(-33.5 -70.5)",
        "-33,5; -70,5",
        "-33,5, -70,5",
        "-33.5\t-70.5\n",
        "33°30'S 70°30'W",
        "70°30′W, 33°30′S",
        "33 30 S 70 30 W",
        "S 33.5 W 70.5",
        "33.5S70.5W",
        "Lon: -70.5, Lat: -33.5",
    ],
)
def test_a_pasted_position(text):
    assert parse_position(text) == (-33.5, -70.5)


@pytest.mark.parametrize(
    "text", ["33,5", "33 30", "27 75", "33,5,70", "95.1, 10.2", "33 S, 70 S", "33°30'15\""]
)
def test_what_is_not_surely_a_position(text):
    assert parse_position(text) is None
