import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paleoannot.checks import file_findings, globe
from paleoannot.compilation.findings import check_folder
from paleoannot.editing.draft import Draft
from paleoannot.lipd import read
from paleoannot.locations import bundled
from tests.checks.running import lines_of, paper, run, site
from tests.lipd_files import make_lipd, metadata_of


def findings(tmp_path, archive, place):
    dataset = read(make_lipd(tmp_path / "a.lpd", archiveType=archive, **place))
    return dataset, [each for each in file_findings(dataset) if each.address and "geo." in each.address.field]


@pytest.mark.parametrize(
    ("archive", "place"),
    [
        ("Coral", site(5.87, -162.12, -9, siteName="Palmyra")),
        ("LakeSediment", site(-27.18, -109.43, 110, siteName="Rano Kau", country="Chile")),
        ("LakeSediment", site(31.5, 35.47, -730, siteName="Dead Sea")),
        ("LakeSediment", site(33.3, -107.2, 1340, location="New Mexico")),
        ("LakeSediment", site(44.6, -68.25, siteName="Jordan Pond")),
        ("GlacierIce", site(-3.07, 37.35, 5893, siteName="Kilimanjaro")),
        ("GlacierIce", site(-70.62, -8.37, 40, siteName="An ice shelf")),
        ("GlacierIce", site(-90, 0, 2835)),
        ("MarineSediment", site(61.15, 6.0, -1260, siteName="Sognefjorden")),
        ("MarineSediment", site(-16.5, 180, -2500, ocean="Pacific")),
        ("MarineSediment", site(43, 34, 0)),
        ("MolluskShell", site(46.8, 8.2, 500)),
        ("LakeSediment", site(53.3, 108.1, -1180, siteName="Lake Baikal")),
        ("LakeSediment", site(38.7, 50.9, -1000, siteName="South Caspian")),
        ("Coral", site(-6.1, 147.6, 1100, siteName="Huon terraces")),
        ("Coral", site(64, 8, -300, siteName="A cold-water reef")),
    ],
)
def test_sound_sites_are_left_alone(tmp_path, archive, place):
    assert findings(tmp_path, archive, place)[1] == []


@pytest.mark.parametrize(
    ("archive", "place", "rule", "mended"),
    [
        ("marine sediment", site(20.75, 18.58, -2263), "site.inland", (20.75, -18.58, -2263)),
        ("LakeSediment", site(54.92, 2.71, 130, country="UK"), "site.at-sea", (54.92, -2.71, 130)),
        (None, site(0.9, 89.48, siteName="El Junco Lake"), "site.at-sea", None),
        ("Wood", site(0, 0), "site.zero", None),
        ("Wood", site(-72.3, 43.7, location="Maine"), "site.place", (43.7, -72.3, None)),
        ("Wood", site(-72.3, 43.7, 300), "site.latitude", (43.7, -72.3, 300)),
        ("LakeSediment", site(32.9, 5.35) | paper("A lake in Morocco"), "site.place", None),
        ("LakeSediment", site(46.8, 8.2, -1545), "site.elevation", (46.8, 8.2, 1545)),
        ("Wood", site(23.16, 113.23, 3900), "site.elevation", None),
        ("Other", site(47, 11, 16476), "site.elevation", None),
        ("MarineSediment", site(36.36, -1.79, 1860), "sense.water-depth", (36.36, -1.79, -1860)),
        ("Peat", site(-95.16, 47.18), "structure.coordinates", (47.18, -95.16, None)),
    ],
)
def test_each_fault_and_the_edit_that_is_offered(tmp_path, archive, place, rule, mended):
    dataset, [finding] = findings(tmp_path, archive, place)
    assert (finding.rule, finding.fix) == (rule, ())
    if mended:
        Draft(dataset, finding.offers[0].edits).save()
        saved = read(dataset.path)
        assert (saved.latitude, saved.longitude, saved.elevation) == mended
        assert not [each for each in file_findings(saved) if each.rule == rule]


def test_mend_never_moves_a_site(tmp_path):
    before = make_lipd(tmp_path / "a.lpd", **site(20.75, 18.58, 2263)).read_bytes()
    assert "site.inland" in run(tmp_path, "--mend").stdout
    assert (tmp_path / "a.lpd").read_bytes() == before


@pytest.mark.parametrize(
    ("written", "mended"),
    [([197.88, 5.87], [-162.12, 5.87]), (["162°7'12\"W", "5.87 N"], [-162.12, 5.87]), ([260, 40], [260, 40])],
)
def test_mend_rewrites_only_notation_that_is_beyond_doubt(tmp_path, written, mended):
    path = make_lipd(tmp_path / "a.lpd", geo={"geometry": {"type": "Point", "coordinates": written}})
    run(path, "--mend")
    assert metadata_of(path)["geo"]["geometry"]["coordinates"] == mended


def test_files_of_one_site_outvote_a_lost_sign(tmp_path):
    for name, east in (("a", -100.5), ("b", -100.52), ("c", 100.5)):
        make_lipd(tmp_path / f"{name}.lpd", archiveType="Peat", **site(52.3, east, siteName="Long Bog"))
    [line] = lines_of(tmp_path, "--rule", "site")
    assert (line["rule"], line["file"][-5:], line["other"][-5:]) == ("site.siblings", "c.lpd", "a.lpd")


def test_a_site_far_from_the_others_of_its_paper(tmp_path):
    places = ((52.3, -100.5), (53.1, -101.9), (51.7, 102.2))
    cited = paper("Three bogs and their long history")
    paths = [
        make_lipd(tmp_path / f"{n}.lpd", archiveType="Peat", **site(*at), **cited)
        for n, at in enumerate(places)
    ]
    found = [
        [each for each in report.findings if "site." in each.rule] for report in check_folder(paths).reports
    ]
    assert [len(each) for each in found] == [0, 0, 1]
    assert not found[2][0].offers
    run(tmp_path, "--dismiss", "site.siblings")
    assert not lines_of(tmp_path, "--rule", "site")


@pytest.mark.parametrize(
    ("archive", "place"),
    [
        ("MarineSediment", site(43.36, 12.58, 600)),  # Marine rock in the Apennines.
        ("MarineSediment", site(37.3, 13.46, 250)),  # A cliff on the shore.
        ("MarineSediment", site(29.2, 88.7, 4400)),
        ("MarineSediment", site(38.5, -104.7)),
        ("Coral", site(46.5, 11.8, 2200)),
        ("Peat", site(54.8, 2.5, -25)),  # Drowned by the North Sea.
        ("Wood", site(-64.25, -56.7)),  # A fossil forest.
    ],
)
def test_a_doubt_offers_no_other_site_and_one_answer_settles_it(tmp_path, archive, place):
    dataset, [finding] = findings(tmp_path, archive, place)
    assert not finding.offers
    Draft(dataset, finding.dismissal).save()
    assert not lines_of(dataset.path, "--rule", "site,water-depth")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(-90, 90), st.floats(-180, 180))
def test_every_point_is_on_land_or_at_sea_and_has_ground(latitude, longitude):
    to_land, to_sea = (km_to(latitude, longitude, 30) for km_to in (globe.km_to_land, globe.km_to_sea))
    lowest, highest = globe.ground(latitude, longitude, 40)
    assert min(to_land, to_sea) == 0 and -11000 <= lowest <= highest <= 8900


def test_the_grid_is_small_and_the_right_way_up():
    assert (bundled("vocab") / "globe.zip").stat().st_size < 1_000_000
    assert (globe.country_at(-29.6, 28.3), globe.country_at(0, -30)) == ("Lesotho", "")
    assert globe.km_to_land(-48.9, -123.4, 2000) == math.inf
    assert globe.ground(32, 90, 10)[0] > 4000
