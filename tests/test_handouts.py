"""What a class is given: every lesson, with no solution, and all that it needs to run."""

import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.teaching import handouts

ROOT = Path(__file__).parents[1]


def tagged(new_cell, source, tag):
    return new_cell(source, metadata={"tags": [tag]})


@pytest.fixture
def build(tmp_path, monkeypatch):
    """The files handed out for a course of one lesson, with the given cells."""
    monkeypatch.chdir(tmp_path)
    for folder in ("notebooks", "docs"):
        Path(folder).mkdir()
    Path("docs/glossary.md").write_text("# Glossary\n[One](../notebooks/01_one.ipynb)")
    Path("docs/first.md").write_text("# First\n[More](second.md#part)")
    Path("docs/second.md").write_text("# Second\n[Back](first.md)")
    Path("docs/teaching.md").write_text("# Teaching\nThe solutions are folded.")
    Path("course.whl").write_bytes(b"wheel")

    def files(*cells):
        lesson = new_notebook(cells=[new_markdown_cell("# Lesson 1"), *cells])
        nbformat.write(lesson, "notebooks/01_one.ipynb")
        return handouts.handout_files(Path("course.whl"))

    return files


def test_answers_go_and_exercises_stay(build):
    files = build(
        tagged(new_markdown_cell, "Each solution is folded.", "about-solutions"),
        new_code_cell("answer = ..."),
        tagged(new_code_cell, "print(42)", "hide-cell"),
        tagged(new_markdown_cell, "Your answer here.", "your-answer"),
        tagged(new_markdown_cell, "Because it is greedy.", "model-answer"),
    )
    set_up, _, *rest = nbformat.reads(files["01_one.ipynb"].decode(), 4).cells
    assert set_up.source.endswith("%pip install --quiet ./course.whl")
    assert [cell.source for cell in rest] == ["# Lesson 1", "answer = ...", "Your answer here."]


@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell("Hints and Solutions are folded."),
        new_markdown_cell("Compare with the model\nanswer."),
        new_code_cell("def solution(): return 42"),
        new_markdown_cell("[Teaching](../docs/teaching.md)"),
    ],
)
def test_a_leftover_mention_stops_the_build(build, cell):
    with pytest.raises(SystemExit, match=r"01_one\.ipynb: |teaching\.md: "):
        build(cell)


def test_linked_pages_come_too_and_no_others(build):
    files = build(new_markdown_cell("A finer resolution: [see](../docs/first.md)."))
    pages = {name for name in files if name.startswith("docs/")}
    assert pages == {"docs/glossary.md", "docs/first.md", "docs/second.md"}
    assert b"](../01_one.ipynb)" in files["docs/glossary.md"]


def test_a_rebuild_drops_old_files_but_keeps_edits(tmp_path):
    folder = tmp_path / "handouts"
    handouts.write_handouts({"old.md": b"1"}, folder)
    handouts.write_handouts({"new.md": b"2"}, folder)
    assert [path.name for path in tmp_path.rglob("*.md")] == ["new.md"]
    (folder / "new.md").write_text("mine")
    handouts.write_handouts({"new.md": b"3"}, folder)
    assert (tmp_path / "handouts-edited-1" / "new.md").read_text() == "mine"
    assert (folder / "new.md").read_text() == "3"


def test_the_real_handouts(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    folder = tmp_path / "handouts"
    handouts.main(folder)
    archive = ZipFile(tmp_path / "handouts.zip")
    (wheel,) = folder.glob("*.whl")
    packed = ZipFile(BytesIO(archive.read(f"handouts/{wheel.name}"))).namelist()
    assert "treelab/data/titanic.csv" in packed
    assert all(name.startswith(("treelab/", "treelab_course-")) for name in packed)

    for original in ROOT.glob("notebooks/*.ipynb"):
        cells = nbformat.read(folder / original.name, 4).cells
        assert cells[0].source.endswith(f"./{wheel.name}")
        assert not any(cell.get("outputs") for cell in cells)
        text = "\n".join(cell.source for cell in cells)
        assert "Look for:" not in text and "with folded" not in text
        for page in re.findall(r"\]\(([^):#]+\.md)", text):
            assert (folder / page).exists()
