import pytest

import paleoannot
from paleoannot.checks.read_back import load_with_pylipd
from paleoannot.editing.citations import read_citations
from paleoannot.errors import PaleoannotError
from tests.lipd_files import make_lipd

BIBTEX = r"""@Article{key, title={Coral $\delta^{18}$O and CO$_2$: 50% of {El Ni\~{n}o} & more},
  author={M{\"u}ller, Anna and Jan van der Berg and {Reef Consortium}}, journal={Reef Letters},
  year=2003, month=sept, volume={424}, number={6946}, pages={271--276}, DOI={https://doi.org/10.1234/a\_b}}"""
RIS = """TY  - JOUR
AU  - Müller, Anna
AU  - van der Berg, Jan
AU  - Reef Consortium
TI  - Coral δ¹⁸O and CO₂: 50% of El Niño & more
JO  - Reef Letters
PY  - 2003/07/17
VL  - 424
IS  - 6946
SP  - 271
EP  - 276
DO  - 10.1234/a_b
ER  -"""
PAPER = {
    "pub.author": ("Müller, Anna", "van der Berg, Jan", "Reef Consortium"),
    "pub.title": "Coral δ¹⁸O and CO₂: 50% of El Niño & more",
    "pub.year": 2003,
    "pub.journal": "Reef Letters",
    "pub.volume": "424",
    "pub.issue": "6946",
    "pub.pages": "271-276",
    "pub.doi": "10.1234/a_b",
    "pub.type": "journal-article",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        BIBTEX,
        RIS,
        RIS.removesuffix("ER  -"),
        RIS.replace("  - ", " - "),
        RIS.replace("  - ", "\u00a0\u00a0-\u00a0"),
    ],
)
def test_pasted_or_in_a_file(tmp_path, text, line_end):
    text = text.replace("\n", line_end)
    (path := tmp_path / "paper.txt").write_bytes(text.encode("utf-8-sig"))
    assert read_citations(text) == read_citations(path) == read_citations(f'"{path}"') == [PAPER]


def test_a_link_that_is_no_doi_and_a_year_that_is_none_are_left_out():
    entry = "@misc{a, title={T}, url={https://example.org/10.1234/x}, year={in press}}"
    assert read_citations(entry) == [{"pub.title": "T"}]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (BIBTEX[:150], "cannot be read as BibTeX"),
        ("Smith et al. 2003", "nor a file"),
        ("a\0b", "nor a file"),
        ("@misc{a,}", "holds no BibTeX or RIS entry"),
        ("".join(f"@misc{{a{n}, title={{T}}}}" for n in range(21)), "at most 20"),
    ],
    ids=range(5),
)
def test_what_is_no_citation_is_refused_with_the_cause(given, cause):
    with pytest.raises(PaleoannotError, match=cause):
        read_citations(given)


def test_the_text_is_as_it_would_print():
    [paper] = read_citations(
        r"""@article{a, author={Aa, B and {Centre for Ice and Climate} and others}, journal={\jgr}, year=2002,
        title={At ~4 ka, Fig.~2: <i>G. ruber</i> &amp; CH<sub>4</sub> {\textless} 5$^\circ$C},
        doi={10.1000/9(2002)3{\textless}8:X{\textgreater}2;2}}"""
    )
    assert paper["pub.author"] == ("Aa, B", "Centre for Ice and Climate")
    assert paper["pub.title"] == "At ~4 ka, Fig. 2: G. ruber & CH₄ < 5°C"
    assert paper["pub.journal"] == "Journal of Geophysical Research"
    assert paper["pub.doi"] == "10.1000/9(2002)3<8:X>2;2"


TITLE = "G. ruber over 20,000 years off Lake Aa, Africa"


@pytest.mark.parametrize(
    ("text", "journal"),
    [
        (f"Aa, B. C., & Dd, E. (2003). {TITLE}. Nature, 42(6), 71–76. https://doi.org/10.1234/x", "Nature"),
        (f"Aa, B.C., Dd, E., 2003. {TITLE}. Earth Planet. Sci. Lett. 42, 71-76.", "Earth Planet. Sci. Lett."),
        (
            f"Aa, B. C., and E. Dd (2003), {TITLE},\nGeophys. Res. Lett., 42, 71-76, doi:10.1234/x.",
            "Geophys. Res. Lett.",
        ),
        (f"Aa, B. C. and Dd, E.: {TITLE}, Clim. Past, 42, 71–76, doi:10.1234/x, 2003.", "Clim. Past"),
        (f"Aa, B. C. & Dd, E. {TITLE}. Nat. Geosci. 42, 71–76 (2003).".replace("G. r", "R"), "Nat. Geosci."),
        (f"Aa BC, Dd E (2003) {TITLE}. Clim Dyn 42:71–76", "Clim Dyn"),
        (f"12. Aa BC, Dd E. {TITLE}. The Holocene. 2003 May;42(6):71-76.", "The Holocene"),
        (f'Aa, B., and E. Dd. "{TITLE}." Boreas 42, no. 6 (2003): 71-76.', "Boreas"),
        (f'Aa, Bob, and Dd Eve. "{TITLE}." Boreas 42.6 (2003): 71-76.', "Boreas"),
        (f"E. Aa, E. Dd, {TITLE}. Science 42, 71–76 (2003).".replace("G. r", "R"), "Science"),
        (f"Aa, B. and Dd, E., 2003. {TITLE}. Nature, Vol. 42, NO. C5, pp.71-76, June 10, 2003.", "Nature"),
        (f"Aa, B. and Dd, E. 2003. {TITLE}. Boreas, Vol. 42, Issues 1-2, August 2003, pp. 71-76.", "Boreas"),
    ],
)
def test_a_reference_as_journals_print_it(text, journal):
    [paper] = read_citations(text)
    assert [name.replace("E. ", "")[:2] for name in paper["pub.author"]] == ["Aa", "Dd"]
    assert paper["pub.title"] in (TITLE, TITLE.replace("G. r", "R"))
    assert [paper[f"pub.{key}"] for key in ("year", "journal", "volume", "pages")] == [
        2003,
        journal,
        "42",
        "71-76",
    ]
    assert paper.get("pub.doi") == ("10.1234/x" if "10.1234" in text else None)


def test_a_reference_whose_parts_are_unclear_is_kept_whole_with_its_doi():
    text = f"Aa Bb Cc and friends, {TITLE}, in press, doi:10.1234/x"
    assert read_citations(text) == [{"pub.citation": text, "pub.doi": "10.1234/x"}]


def test_only_the_first_author_may_be_turned_round():
    [paper] = read_citations(f"Aa, Bob, Carl Dd, and Eve Ff (2003): {TITLE}. Nature, 42, 71-76")
    assert paper["pub.author"] == ("Aa, Bob", "Carl Dd", "Eve Ff")


def test_a_paste_fills_its_neighbours_and_a_title_stays_a_title(tmp_path):
    record = paleoannot.open(make_lipd(tmp_path / "a.lpd", pub=None))
    record.edit("pub1.title", f"Aa, B., 2003. {TITLE}. Boreas 42, 71-76.")
    record.edit("geo.latitude", "(33°30'S, 70°30'W; 2,339 m a.s.l.)")
    assert [record.get(name) for name in ("pub1.title", "pub1.year", "geo.longitude")] == [
        TITLE,
        "2003",
        "-70.5",
    ]
    for title in (
        "Climate of Europe since 1500. A review",
        "El Niño, 1998: Corals remember",
        "Tambora 1815: A test",
    ):
        record.edit("pub1.title", title)
        assert record.get("pub1.title") == title


def test_pylipd_makes_usable_bibtex_of_a_publication_that_we_write(tmp_path, monkeypatch):
    record = paleoannot.open(make_lipd(tmp_path / "a.lpd", pub=None))
    record.add_publication("Aa, B., 2003. A bog. Boreas 42, 71-76.")
    loaded = load_with_pylipd(record.save().path)
    monkeypatch.setattr("pylipd.lipd.crossref.get_bib", lambda doi: (False, None))  # It would go online.
    [entry], _ = loaded.get_bibtex(save=False)
    assert entry.startswith("@article{aa2003abog,")
