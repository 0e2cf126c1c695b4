import base64
import gzip
import json
import random
import re
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

from paleoannot.cli.main import cli
from paleoannot.columns.time_span import Span
from paleoannot.exporting.report.coverage import charts
from paleoannot.exporting.report.plots import plots_of
from paleoannot.exporting.report.site_map import HEIGHT, WIDTH, SiteMap
from paleoannot.lipd import read
from tests.lipd_files import make_lipd
from tests.report.folders import make_odd_files, record, run


def details_of(page):
    packed = re.search(r'octet-stream">([^<]*)', page.read_text(encoding="utf-8"))[1]
    return [own | found for own, found in json.loads(gzip.decompress(base64.b64decode(packed)))]


def plots(path, columns, points=800):
    return plots_of(read(make_lipd(path / "a.lpd", columns)).paleo_columns[1:], points)


@pytest.fixture
def page(tmp_path):
    folder = tmp_path / "private" / "corals"
    make_odd_files(folder)
    run("set", "units", "permil", folder / "first.lpd", "--column", "1.1.2")
    result = run("report", folder, "-o", tmp_path / "report.html")
    assert (result.exit_code, "empty.lpd: the file is empty" in result.stderr) == (1, True)
    return tmp_path / "report.html"


def test_it_says_what_was_found_loads_nothing_and_names_no_folder_above(page):
    text = page.read_text(encoding="utf-8")
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(text)
    links = {value for _, each in tags for key, value in each.items() if key in ("src", "href", "onerror")}
    assert all(link.startswith(("#", "data:")) for link in links)
    assert [tag for tag, _ in tags].count("script") == 2
    assert (
        "<b>1</b> possible duplicates" in text
        and "<td>per mil<td>permil" in text
        and "1900 to 1979 CE" in text
    )
    assert "deep/second.lpd" in {each["file"] for each in details_of(page)}
    assert "private" not in text + str(details_of(page))


def test_only_an_earlier_report_on_the_same_files_is_replaced_unasked(tmp_path):
    path, other, page = make_lipd(tmp_path / "a.lpd"), make_lipd(tmp_path / "b.lpd"), tmp_path / "page.html"

    def refusal(*arguments):
        return str(CliRunner().invoke(cli, ["report", *map(str, arguments), "-o", str(page)]).exception)

    page.write_text("mine", encoding="utf-8")
    assert "not an earlier report" in refusal(path)
    assert page.read_text(encoding="utf-8") == "mine"
    assert [run("report", path, "-o", page, *flags).exit_code for flags in (["--force"], [])] == [0, 0]
    assert "not an earlier report" in refusal(other)
    assert "not an earlier report" in refusal(path, "--where", "coral")
    assert run("report", path, "-o", path, "--force").exit_code == 2


def test_a_filter_chooses_the_files(tmp_path):
    make_lipd(tmp_path / "reef.lpd", record())
    make_lipd(tmp_path / "tree.lpd", archiveType="Wood")
    run("report", tmp_path, "-o", tmp_path / "page.html", "--where", "archive:wood")
    assert [each["file"] for each in details_of(tmp_path / "page.html")] == ["tree.lpd"]
    assert run("report", tmp_path, "-o", tmp_path / "other.html", "--where", "archve:wood").exit_code == 2


def test_a_citation_stands_for_its_paper_and_a_finding_says_what_to_do(tmp_path):
    path = make_lipd(tmp_path / "a.lpd", record(TSid=None), pub=[{"citation": "Author (1999), Rings."}])
    run("report", path, "-o", tmp_path / "page.html")
    (found,) = details_of(tmp_path / "page.html")
    assert found["papers"] == [["Author (1999), Rings", ""]]
    assert any("TSid" in message and "check --mend" in message for message in found["findings"][0][2])


def test_a_thinned_plot_keeps_its_ends_and_its_outlier(tmp_path):
    values = [50 if row == 1234 else row % 7 for row in range(3000)]
    columns = [{"variableName": "depth", "values": range(3000)}, {"variableName": "d18O", "values": values}]
    (plot,) = plots(tmp_path, columns, 200)
    assert (plot["range"], plot["count"]) == ([0, 2999, 0, 50], 3000)
    assert len(plot["y"]) <= 202


@pytest.mark.parametrize("way", [1, -1])
def test_values_at_one_age_make_a_step(tmp_path, way):
    ages = {"variableName": "age", "units": "yr BP", "values": [0, 5, 5, 9, 9, 12][::way]}
    (plot,) = plots(tmp_path, [ages, {"variableName": "lakeLevel", "values": [3, 3, 1, 1, 3, 3][::way]}])
    assert plot["y"] == [999, 999, 0, 0, 999, 999]


def test_plots_with_one_title_are_told_apart(tmp_path):
    years, summer = record("temperature", interpretation=[{"seasonality": "JJA"}])
    winter = record("temperature", description="coldest month")[1]
    abouts = [plot["about"] for plot in plots(tmp_path, [years, summer, winter, record()[1]])]
    assert [about.partition(" · ")[0] for about in abouts] == ["JJA", "coldest month", ""]


def test_records_that_only_share_a_bar_are_not_added_up():
    (chart,) = charts([(0, Span(100, 96, 1, 5)), (0, Span(95, 92, 1, 4)), (0, Span(500, 0, 1, 501))])
    assert chart.top == 2


def test_coverage_counts_each_record_where_it_has_values():
    common_era, holocene = charts([(0, Span(100, 0, 1, 100)), (1, Span(9000, 3000, 1, 100))])
    assert (common_era.top, common_era.stacks[0], common_era.stacks[93]) == (1, {}, {0: 1})
    assert [holocene.stacks[place] for place in (10, 50, 80)] == [{}, {1: 1}, {}]


def test_every_site_is_on_the_map():
    generator = random.Random(1)
    for _ in range(200):
        sites = [
            (generator.uniform(-90, 90), generator.uniform(-180, 180)) for _ in range(generator.randint(1, 3))
        ]
        view = SiteMap.around(sites)
        assert all(0 <= view.y(north) <= HEIGHT and 0 <= view.x(east) <= WIDTH for north, east in sites)
