"""The homework. `make test-teaching` also runs the whole round, in nbgrader's own environment."""

import os
import re
import runpy
import subprocess
from itertools import permutations
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pandas as pd
import pytest

from tools.environment import with_this_package
from tools.teaching.homework.marking import assert_close
from tools.teaching.homework.roster import read_roster
from tools.teaching.homework.scripts import SCRIPTS, source_notebook
from tools.teaching.homework.tables import table_for

PYTHON = os.environ.get("HOMEWORK_PYTHON")
slow = pytest.mark.skipif(not PYTHON, reason="make test-teaching runs this")
NAMES = [script.stem for script in SCRIPTS]
# What a student might write in place of the model solution, and the points that it should cost.
MISTAKES = {
    "hw1": ("np.log2(shares)", "np.log(shares)", 3),
    "hw2": ("(shallow - deep).std(ddof=1)", "np.hypot(shallow.std(), deep.std())", 2),
    "hw3": ('["altitude"].to_numpy()[::-1]', '["altitude"][::-1]', 2),
    "hw4": ('chances * test["damage"] > 200', 'chances * test["damage"].mean() > 200', 3),
}


def role(cell):
    return cell.metadata.nbgrader


def number_cells(script):
    """Each test of a student's own numbers, with the names that it prints."""
    tests = [cell for cell in source_notebook(script).cells if "@hidden_test" in cell.source]
    return [(cell, re.match(r"print\((.*)\)", cell.source)[1].split(", ")) for cell in tests]


def model_numbers(script, table, folder):
    """Run the model solution, and with it every hidden test."""
    (folder / f"{script.stem}.csv").write_text(table)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        found = runpy.run_path(script)
    return {name: float(found[name]) for _, names in number_cells(script) for name in names}


@pytest.mark.parametrize("script", SCRIPTS, ids=NAMES)
def test_the_points_are_as_the_student_is_told(script):
    notebook = source_notebook(script)
    nbformat.validate(notebook)
    questions = []
    for cell in notebook.cells:
        if told := re.match(r"## \d\..*\((\d+) points\)", cell.source):
            questions.append({"told": int(told[1]), "given": 0})
        if role(cell).grade:
            questions[-1]["given"] += role(cell).points
            assert role(cell).solution or "BEGIN HIDDEN TESTS" in cell.source
    assert all(question["told"] == question["given"] for question in questions)
    assert sum(question["given"] for question in questions) == 20
    rubric, written = notebook.cells[-2:]
    assert sum(map(int, re.findall(r"(?m)^\| (\d) \|", rubric.source))) == role(written).points


@pytest.mark.parametrize("name", NAMES)
def test_a_table_depends_on_the_id_and_the_secret_alone(name):
    table = table_for(name, "ada", "secret")
    assert table == table_for(name, "ada", "secret")
    assert table not in (table_for(name, "bo", "secret"), table_for(name, "ada", "another"))


def test_seven_digits_pass_and_little_else():
    assert_close(1.000000, 1.00000049)
    for wrong in (1.00001, float("nan"), None, ..., []):
        with pytest.raises((AssertionError, TypeError)):
            assert_close(wrong, 1)


@pytest.mark.parametrize(
    "saved",
    [
        b"id\n007\na.b@c\n",
        b'\xef\xbb\xbfName, ID\r\n"Roe, J", 007 \r\n\r\nDoe,a.b@c\r\n,\r\n',
        b"name;id\nZo\xeb;007\nDoe;a.b@c",
    ],
)
def test_a_roster_as_a_spreadsheet_saves_it(tmp_path, saved):
    (tmp_path / "roster.csv").write_bytes(saved)
    assert read_roster(tmp_path / "roster.csv") == ["007", "a.b@c"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "column called id"),
        ("ada\nbo", "column called id"),
        ("id\nada\nAda", "'ada' 2 times"),
        ("id\nada\n../bo", "line 3"),
        ("name,id\nAda,", "line 2"),
    ],
)
def test_a_bad_roster_is_refused(tmp_path, text, cause):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(SystemExit, match=cause):
        read_roster(tmp_path / "roster.csv")


@slow
@pytest.mark.parametrize("script", SCRIPTS, ids=NAMES)
def test_students_numbers_differ_and_bear_out_the_model_answer(script, tmp_path):
    tables = [table_for(script.stem, student, "secret") for student in "abcdefgh"]
    students = [model_numbers(script, table, tmp_path) for table in tables]
    for _, names in number_cells(script):
        for mine, theirs in permutations(students, 2):
            with pytest.raises(AssertionError):
                for name in names:
                    assert_close(theirs[name], mine[name])
    claims = {
        "hw1": "mechanic_sse < 0.75 * greedy_sse",
        "hw2": "test_brier > 0.02",
        "hw3": "farm_rmse > random_rmse and altitude_rise > 0",
        "hw4": "bill_by_cost < bill_by_class",
    }
    assert pd.DataFrame(students).eval(claims[script.stem]).all()


def run(folder, *arguments):
    command = [Path(PYTHON).absolute(), *arguments]
    done = subprocess.run(
        command, cwd=folder, env=with_this_package(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def make_homework(course):
    return run(course.parents[1], "-m", "tools.teaching.homework.release")


def nbgrader(course, *arguments):
    return run(course, "-m", "nbgrader", *arguments)


def received(course, name, student):
    with ZipFile(course / "to-send" / name / f"{name}-{student}.zip") as archive:
        return {Path(file).name: archive.read(file).decode() for file in archive.namelist()}


def answered(course, script, student, rewrite):
    """A student's copy, with each answer cell set to `rewrite` of the model solution's."""
    name = script.stem
    notebook = nbformat.reads(received(course, name, student)[f"{name}-{student}.ipynb"], 4)
    for cell, model in zip(notebook.cells, source_notebook(script).cells, strict=True):
        if role(cell).solution:
            cell.source = rewrite(model.source) if cell.cell_type == "code" else "In my view..."
    return notebook


def hand_in(course, script, scratch):
    """Put four students' work in a zip, named as a learning platform might name it."""
    name = script.stem
    right, wrong, _ = MISTAKES[name]
    models_table = received(course, name, "model")[f"{name}.csv"]
    numbers = model_numbers(script, models_table, scratch)
    typed = "\n".join(f"{key} = {value!r}" for key, value in numbers.items())
    work = {
        "model": answered(course, script, "model", lambda code: code),
        "model-2": answered(course, script, "model-2", lambda code: code.replace(right, wrong)),
        "copier": answered(course, script, "copier", lambda code: typed),
        "007": nbformat.reads(received(course, name, "007")[f"{name}-007.ipynb"], 4),
    }
    # A warning and a deleted test cell cost nothing, and an emptied test cell earns nothing.
    warn = "import sys; show = print; print = lambda *values: show(*values, file=sys.stderr)"
    work["model"].cells.remove(next(cell for cell in work["model"].cells if role(cell).grade))
    work["model"].cells.insert(0, nbformat.v4.new_code_cell(warn))
    for cell in work["copier"].cells:
        if cell.cell_type == "code" and role(cell).grade:
            cell.source = "pass"
    with ZipFile(course / "downloaded" / name / "archive" / "all.zip", "w") as archive:
        for student, notebook in work.items():
            archive.writestr(f"late_81_{name}-{student} (1).ipynb", nbformat.writes(notebook))
    nbgrader(course, "zip_collect", name)
    (course / "submitted" / "copier" / name / f"{name}.csv").write_text(models_table)


def exported(course):
    nbgrader(course, "export")
    grades = pd.read_csv(course / "grades.csv", dtype={"student_id": str})
    return grades.pivot(index="student_id", columns="assignment", values="score")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("instructor") / "class" / "homework"
    assert "roster.csv" in make_homework(folder)
    (folder / "roster.csv").write_text("id\nmodel\nmodel-2\ncopier\n007\nabsent\n")
    make_homework(folder)
    return folder


@slow
@pytest.mark.parametrize("script", SCRIPTS, ids=NAMES)
def test_a_student_receives_no_answer_and_no_secret(course, script):
    files = received(course, script.stem, "model")
    assert set(files) == {f"{script.stem}-model.ipynb", f"{script.stem}.csv"}
    assert (course / "secret.txt").read_text().strip() not in "".join(files.values())
    cells = nbformat.reads(files[f"{script.stem}-model.ipynb"], 4).cells
    sent = {line.strip() for cell in cells for line in cell.source.splitlines()}
    whole = "\n".join(cell.source for cell in source_notebook(script).cells)
    regions = re.compile(r"(?s)BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME).*?END [A-Z ]+")
    hidden = {line.strip() for line in "\n".join(regions.findall(whole)).splitlines()}
    public = {line.strip() for line in regions.sub("", whole).splitlines()}
    assert len(hidden) > 50 and sent.isdisjoint(hidden - public)


@slow
def test_the_whole_round(course, tmp_path):
    for script in SCRIPTS:
        hand_in(course, script, tmp_path)
        nbgrader(course, "autograde", script.stem)
    scores = exported(course)
    assert list(scores.loc["model"]) == [15] * 4
    assert list(scores.loc["model-2"]) == [15 - cost for *_, cost in MISTAKES.values()]
    assert (scores.loc[["007", "copier", "absent"]] == 0).all(axis=None)

    marked = course / "autograded" / "model" / "hw1" / "hw1.ipynb"
    assert "| 1 | Quotes both SSEs" in marked.read_text("utf-8")  # the marker sees the rubric
    mark_by_hand = (
        "from nbgrader.api import Gradebook\n"
        "with Gradebook('sqlite:///gradebook.db', 'treelab') as book:\n"
        "    book.find_grade('5-written', 'hw1', 'hw1', 'model').manual_score = 4\n"
        "    book.db.commit()"
    )
    run(course, "-c", mark_by_hand)
    scores.loc["model", "hw1"] += 4

    # A late enrolment and an edited question, in the middle of the term, disturb nothing.
    with (course / "roster.csv").open("a") as roster:
        roster.write("newcomer\n")
    source = course / "source" / "hw1" / "hw1.ipynb"
    source.write_text(source.read_text("utf-8").replace("A shop buys", "A stall buys"), "utf-8")
    patterns = ["secret.txt", "roster.csv", "*.py", "source/*/*", "issued/*/*", "submitted/*/*/*"]
    own = {path: path.read_bytes() for pattern in patterns for path in course.glob(pattern)}
    assert "Kept your" in make_homework(course)
    assert own == {path: path.read_bytes() for path in own}
    assert "A stall buys" in received(course, "hw1", "newcomer")["hw1-newcomer.ipynb"]
    assert exported(course).drop("newcomer").equals(scores)
