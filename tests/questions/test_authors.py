from paleoannot.questions.authors import FindingQuestion, keep_question, kept_questions
from tests.lipd_files import make_lipd
from tests.questions.running import OLD, asked, make_taxa, opened, run

AGE = [{"variableName": "age", "units": "yr", "values": OLD}]


def paper(doi, title="Reefs through time"):
    return [{"author": [{"name": "Author, A."}], "year": 2001, "title": title, "doi": doi}]


def test_questions_come_out_by_paper_in_the_curators_words(tmp_path):
    make_lipd(tmp_path / "a.lpd", AGE, pub=paper("10.1000/REEF"))
    make_lipd(tmp_path / "b.lpd", AGE, pub=paper("10.1000/cave", "Caves"))
    make_lipd(tmp_path / "c.lpd", AGE, pub=paper("https://doi.org/10.1000/reef"))
    make_lipd(tmp_path / "d.lpd", AGE, pub=None)
    session = opened(tmp_path)
    session.ask_authors(*asked(session, "units", "yr"), "Before 1950, or before 2000?")
    keep_question(
        FindingQuestion("c", "id-c", "", "site.x", "the site is inland", "Is the sign wrong?"), print
    )
    caves, reefs, unpublished = run("questions", tmp_path).stdout.split("=\n\n")[1:]
    assert "Data set b" in caves
    assert "Author, A. Reefs through time. (2001). https://doi.org/10.1000/" in caves
    assert (
        reefs.index("Data set a") < reefs.index("Data set c") < reefs.index("3. We noticed that the site is")
    )
    assert reefs.count("Before 1950, or before 2000?") == 2
    assert "Is the sign wrong?" in reefs
    assert "the column “age [yr]” (number 1 in data table 1; values 100 to 9000)" in unpublished


def test_a_question_quotes_what_tells_its_column_from_another_of_that_name(tmp_path):
    make_lipd(tmp_path / "a.lpd", [{"variableName": "temperature", "description": "SST_sum"}])
    session = opened(tmp_path)
    session.ask_authors(*asked(session, "units", ""))
    assert "; described as “SST_sum”), the file gives no units" in run("questions", tmp_path).stdout


def test_a_matrix_is_one_question(tmp_path):
    make_taxa(tmp_path / "forams.lpd", 40)
    session = opened(tmp_path)
    session.ask_authors(*asked(session, "interpretation.variable", ""))
    letter = run("questions", tmp_path).stdout
    assert ("and 28 others" in letter, "\n2. " in letter) == (True, False)


def test_damaged_questions_are_set_aside(home):
    question, messages = FindingQuestion("a", "", "", "rule", "problem"), []
    keep_question(question, messages.append)
    (home / "state/questions.json").write_text('{"version": 1, "questions": [{"dataset": 1}]}')
    keep_question(question, messages.append)
    assert (kept_questions(messages.append), len(messages)) == ([question], 1)
