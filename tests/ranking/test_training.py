"""The training code, on a tiny corpus."""

import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

pytest.importorskip("torch")
pytest.importorskip("scipy")

import torch

from paleoannot import names
from paleoannot.cli import training
from paleoannot.errors import PaleoannotError
from paleoannot.lipd import read
from paleoannot.questions.decide import Decider
from paleoannot.ranking import layout
from paleoannot.ranking.model import RankingModel
from paleoannot.ranking.observation import Observation, Site
from paleoannot.ranking.precedents import Precedents, tabulate
from paleoannot.ranking.terms import KEEP, Terms
from paleoannot.training.ranking import build, chain_model
from paleoannot.training.ranking.corpus import read_real
from paleoannot.training.ranking.encoding import weights_of
from paleoannot.training.ranking.examples import NONE
from paleoannot.training.ranking.export import export
from paleoannot.training.ranking.fitting import Settings, fit, use_one_thread
from paleoannot.training.ranking.generated import Generator
from paleoannot.training.ranking.paper import rank_of
from paleoannot.training.ranking.thesaurus import termless_quantities
from paleoannot.training.ranking.validation import Firsts, calibration_error, precedents_of, sure_from
from paleoannot.training.ranking.written import Rewriter, taught_by, written_tables
from paleoannot.vocabulary import load_vocabulary
from paleoannot.vocabulary.quantities import archive_suits, units_suit
from tests.lipd_files import make_lipd

TERMS = Terms(load_vocabulary(local=False))
CURATED = {"changelog": [{"version": "1.0.0"}], "geo": None}


def quietly(items, unit):
    return items


def corpus_of(folder, catalogue=None):
    return read_real(folder, catalogue, TERMS, quietly, 0)


def real_examples(corpus):
    return [each for each in corpus.examples if each.source not in ("found", "described")]


def answers_by_header(corpus):
    return {each.seen.header: each.taught for each in real_examples(corpus)}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A lab whose `qq` is zinc and whose `vv` is salinity, which no vocabulary could tell."""
    use_one_thread()
    folder = tmp_path_factory.mktemp("lab")
    meaning = [{"variable": "salinity", "variableDetail": "Lagoon_water", "seasonality": "deleteMe"}]
    columns = [
        {"variableName": "zinc", "variableNameOriginal": "qq", "units": "ppm"},
        {
            "variableName": "salinity",
            "variableNameOriginal": "vv",
            "proxy": "Ba/Ca",
            "interpretation": meaning,
        },
    ]
    for number in range(12):
        make_lipd(folder / f"study{number}.lpd", columns, **CURATED)
    return folder


def test_train_builds_a_model_that_knows_the_labs_headers(lab, tmp_path):
    result = CliRunner().invoke(training.train, [str(lab), "--out", str(tmp_path), "--steps", "25"])
    assert result.exit_code == 0, result.output
    assert "variableName" in result.stdout
    columns = read(make_lipd(tmp_path / "new.lpd", [{"variableName": "vv"}, {"variableName": "qq"}])).columns
    verdicts = [Decider(tmp_path).decide(column, names.NAME) for column in columns]
    assert [each.first.term for each in verdicts] == ["salinity", "zinc"]
    assert not any(each.sure for each in verdicts)  # Too few studies were held out to vouch for anything.


def test_one_file_is_enough_to_train_on(tmp_path):
    path = make_lipd(tmp_path / "only.lpd")
    result = CliRunner().invoke(training.train, [str(tmp_path), "--out", str(tmp_path), "--steps", "2"])
    assert result.exit_code == 0, result.output
    assert Decider(tmp_path).decide(read(path).columns[1], names.NAME).first.term == "d18O"


def test_onnx_agrees_with_torch_and_a_seed_fixes_the_network(lab, tmp_path):
    examples = corpus_of(lab).examples
    contents, course = build.prepared(examples, TERMS)
    networks = [fit(course, np.ones(len(examples), bool), Settings(4), seed) for seed in (1, 2, 1)]
    assert torch.equal(networks[0].features, networks[2].features)
    export(networks, course.numbering, tmp_path)
    replace(contents, precedents=precedents_of(examples)).write(tmp_path)
    encoded, shown = (
        course.encoded[:4],
        np.array([layout.groups_without(), layout.groups_without("header")] * 2),
    )
    with torch.no_grad():
        expected = torch.stack(
            [each.logits(course.numbering.batch(encoded, shown)) for each in networks]
        ).mean(0)
    np.testing.assert_allclose(RankingModel(tmp_path, TERMS).logits(encoded, shown), expected, atol=0.05)


def test_a_raw_header_is_paired_with_its_later_terms_and_stays_in_their_study(tmp_path):
    make_lipd(tmp_path / "old.lpd", [{"variableName": "zq", "TSid": "A"}], geo=None)
    make_lipd(tmp_path / "new.lpd", [{"variableName": "zinc", "TSid": "A", "units": "ppm"}], **CURATED)
    make_lipd(tmp_path / "other.lpd", [{"variableName": "iron"}], geo=None)
    corpus = corpus_of(tmp_path)
    assert answers_by_header(corpus)["zq"] == {names.ARCHIVE: "Coral", names.NAME: "zinc", names.UNITS: "ppm"}
    studies = {example.seen.header: example.study for example in real_examples(corpus)}
    assert studies["zq"] == studies["zinc"] != studies["iron"]


def test_shuffled_tsids_do_not_swap_labels(tmp_path):
    for name, headers, root in (
        ("old", ("year", "d18O", "zq"), {}),
        ("new", ("d18O", "iron", "year"), CURATED),
    ):
        columns = [
            {"variableName": header, "TSid": tsid} for header, tsid in zip(headers, "ABC", strict=True)
        ]
        make_lipd(tmp_path / f"{name}.lpd", columns, **root)
    answers = answers_by_header(corpus_of(tmp_path))
    assert answers["year"][names.NAME] == "year"
    assert names.NAME not in answers.get("zq", {})


def test_the_catalogue_labels_files_and_adds_columns(tmp_path):
    make_lipd(tmp_path / "old.lpd", [{"variableName": "zq", "TSid": "A"}])
    table = (
        "paleoData_TSid,dataSetName,archiveType,paleoData_variableName,paleoData_proxy,paleoData_units,"
        "interp_Vars,interp_Details,interpretation1_seasonality\n"
        "A,old,coral,temperature,Sr/Ca,degC,temperature|salinity,sea surface,annual\n"
        "B,elsewhere,Peat,precipitation,pollen,mm,,,\n"
    )
    (catalogue := tmp_path / "index.csv.gz").write_bytes(gzip.compress(table.encode()))
    answers = answers_by_header(corpus_of(tmp_path, catalogue))
    assert [answers["zq"][field] for field in (names.PROXY, names.DETAIL)] == ["Sr/Ca", "sea@surface"]
    assert answers["precipitation"][names.PROXY] == "pollen"
    catalogue.write_bytes(gzip.compress(b"a,b\n1,2\n"))
    with pytest.raises(PaleoannotError, match="not a LiPDverse catalogue"):
        corpus_of(tmp_path, catalogue)


def test_repeated_tables_count_for_less_than_their_number(lab):
    examples = [example for example in real_examples(corpus_of(lab)) if example.seen.header == "qq"]
    assert len(examples) == 12
    assert 1 < weights_of(examples)[:, layout.CHAIN.index(names.NAME)].sum() < 4


def test_nothing_to_learn_from_is_refused(tmp_path):
    with pytest.raises(PaleoannotError, match="no LiPD file"):
        corpus_of(tmp_path)


def test_a_missing_extra_gives_one_line(monkeypatch, tmp_path):
    monkeypatch.setattr(training, "find_spec", lambda name: name != "torch")
    result = CliRunner().invoke(training.train, [str(tmp_path)])
    assert str(result.exception) == "this needs torch: install paleoannot[train]"


def test_ablations_cover_the_evidence_the_gru_and_the_author(lab, monkeypatch):
    monkeypatch.setattr(chain_model, "_STEPS", 5)
    arguments = ["ablations", str(lab), "--steps", "25", "--folds", "1", "--json"]
    lines = CliRunner().invoke(training.evaluate, arguments).stdout.splitlines()
    trials = {line["trial"]: line["mrr"][names.NAME] for line in map(json.loads, lines)}
    assert trials["bare file"] == 1
    assert trials["no evidence"] <= trials["chain-only GRU"] == 0.75
    assert {"without titles", "chain-only LSTM with the first author"} < trials.keys()


def test_the_papers_experiment(tmp_path, monkeypatch):
    monkeypatch.setattr(chain_model, "_STEPS", 15)
    heading = (
        "archiveType,proxyObservationType,units,interpretation/variable,interpretation/variableDetail,"
        "inferredVariable,inferredVarUnits\n"
    )
    common, rare = "Coral,D18O,permil,T,Sea,NA,NA\n", "Coral,SrCa,ratio,T,Sea,T,degC\n"
    (tmp_path / "train.csv").write_text(heading + common * 3 + rare, encoding="utf-8")
    (tmp_path / "test.csv").write_text(heading + common + rare, encoding="utf-8")
    published = dict.fromkeys(("y2", "y3", "y3_u", "y4", "y5", "y6"), (0.5,) * 7)
    scores = json.dumps({"hit_ratio": published, "mrr": published})
    (tmp_path / "published-metrics.json").write_text(scores, encoding="utf-8")
    result = CliRunner().invoke(
        training.evaluate, [str(tmp_path), "--json", "--plot", str(tmp_path / "p.png")]
    )
    curves = map(json.loads, result.stdout.splitlines())
    proxy = {curve["model"]: curve["mrr"][0] for curve in curves if curve["field"] == "proxy"}
    assert proxy == {"published": 0.5, "back-off counts": 0.75, "LSTM": 0.75, "GRU": 0.75}
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_a_list_that_starts_with_na_is_cut_as_in_the_paper():
    assert (rank_of("T", ["P", "T"]), rank_of("T", ["NA", "T"]), rank_of("NA", ["NA", "T"])) == (2, 0, 1)


def test_calibration_error():
    assert calibration_error([0.75] * 4, [1, 1, 1, 0], [1] * 4) == 0
    assert calibration_error([1.0, 0.2], [0, 0], [1, 3]) == pytest.approx(0.4)


def test_precedents_follow_the_narrowest_context_and_the_place():
    def seen(name, units, *place):
        return Observation(None, None, {names.NAME: name, names.UNITS: units}, site=Site((), "", *place))

    studies = [
        seen("depth", "cm"),
        seen("depth", "cm"),
        seen("depth", "m", 70, -40),
        *[seen("d18O", "permil")] * 4,
    ]
    precedents = Precedents(tabulate((str(n), each) for n, each in enumerate(studies)), TERMS)
    signals = precedents.signals(seen("depth", "", 71, -41), names.UNITS)
    assert [TERMS.all(names.UNITS)[place] for place in signals.argmax(axis=1)] == ["cm", "m"]


def test_each_kind_of_answer_is_sure_only_from_where_held_out_ones_were_right():
    chances = np.tile(np.linspace(0.9, 0.9999, 1000), 3)
    kinds, wrong_below = np.repeat(["easy", "hard", "hopeless"], 1000), np.repeat([0, 0.96, 1], 1000)
    cases, ranks = np.arange(3000).astype(str), 1 + (chances < wrong_below)
    bars = sure_from(Firsts(np.full(3000, "curated"), cases, kinds, chances, np.zeros(3000, bool), ranks))
    assert bars == {"any": 2, "easy": 0.8, "hard": 0.96, "hopeless": 2}


def test_errors_and_columns_that_a_curator_passed_over_teach_that_none_applies(tmp_path):
    columns = [
        {"variableName": "d18O", "proxy": "d18O", "interpretation": [{"variable": "temperature"}]},
        {"variableName": "d18O_error"},
        {"variableName": "d13C"},
    ]
    dates = [{"variableName": "14C age", "units": "yr BP"}, {"variableName": "error", "units": "yr"}]
    make_lipd(tmp_path / "a.lpd", columns, chron=dates, **CURATED)
    answers = answers_by_header(corpus_of(tmp_path))
    assert answers["d18O_error"][names.PROXY] == answers["d13C"][names.VARIABLE] == NONE
    assert answers["error"] == {names.NAME: "age14CUnc", names.UNITS: "yr 14C BP"}


def is_answer(field, term):
    return term in TERMS.places(field)


def test_generated_columns_are_physically_possible_and_in_standard_terms():
    generator = Generator(TERMS, [], seed=0)
    for seen, taught in (
        each for _ in range(150) for each in generator.table() if not each[0].table.is_chron
    ):
        assert all(is_answer(field, term) for field, term in taught.items()), taught
        assert units_suit(taught[names.NAME].replace(KEEP, ""), taught.get(names.UNITS, "")), taught
        assert archive_suits(taught.get(names.PROXY, ""), seen.answers.get(names.ARCHIVE, "")), taught


def test_written_tables_are_well_formed_and_in_standard_terms():
    tables = written_tables()
    for line in (line for table in tables for line in table.lines):
        taught = taught_by(line, TERMS)
        assert all(is_answer(field, term) for field in taught for term in taught[field].split(";")), line
    assert {table.archive for table in tables} <= {*TERMS.all(names.ARCHIVE)}
    seen = [each for each, _ in Rewriter(TERMS, 0).table(tables[0], verbatim=True)]
    assert [each.header for each in seen] == [line.header for line in tables[0].lines]


def test_the_thesaurus_gives_the_quantities_that_have_no_term(tmp_path):
    skos = "http://www.w3.org/2004/02/skos/core#"
    graph = [
        {
            "@id": f"x={number}",
            skos + "prefLabel": {"@value": label},
            skos + "broader": {"@id": f"x={broader}"},
        }
        for number, label, broader in (
            ("a", "what", ""),
            ("b", "porosity", "a"),
            ("c", "zinc", "a"),
            ("d", "lux", ""),
        )
    ]
    (path := tmp_path / "past.json.gz").write_bytes(gzip.compress(json.dumps({"@graph": graph}).encode()))
    assert termless_quantities(path, TERMS) == ["porosity"]


def test_the_first_interpretation_is_the_first_that_says_something(tmp_path):
    padded = [{"scope": "climate"}, {"scope": "isotope", "variable": "precipitationIsotope"}]
    make_lipd(tmp_path / "a.lpd", [{"variableName": "d18O", "interpretation": padded}], **CURATED)
    assert answers_by_header(corpus_of(tmp_path))["d18O"][names.VARIABLE] == "precipitationIsotope"
