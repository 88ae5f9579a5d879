"""The learner's copies, and JupyterLab on them in a real browser."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect, sync_playwright

from tools import copy_lessons
from tools.environment import with_this_package
from tools.execution import KERNEL
from tools.fingerprints import fingerprint
from tools.learner import learner_copy

ORIGINAL, COPY = Path("notebooks/01_a.ipynb"), Path("my-lessons/01_a.ipynb")
APPENDIX = Path("notebooks/appendix_the_numbers.ipynb")
SOLUTION = "# Solution to exercise 1.1\nwith folded():\n    print(secret)"
BROWSER = shutil.which("chromium") or shutil.which("google-chrome")


def lesson(words="First edition."):
    printed = new_output("display_data", {"text/plain": "It is right.", "text/html": "<details>"})
    cells = [
        new_markdown_cell(f"# Lesson 1\n\n{words} See [the glossary](../docs/glossary.md)."),
        new_code_cell("6 * 7", execution_count=1, outputs=[new_output("stream", text="42")]),
        new_markdown_cell("### Exercise 1.1"),
        new_code_cell(SOLUTION, execution_count=2, outputs=[printed]),
    ]
    cells[-1].metadata.tags = ["hide-cell"]
    notebook = new_notebook(cells=cells, metadata=KERNEL)
    notebook.metadata.built_from = fingerprint(notebook)
    return notebook


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("notebooks", "docs", "my-lessons"):
        Path(folder).mkdir()
    for path in (ORIGINAL, APPENDIX):
        nbformat.write(lesson(), path)
    Path("README.md").write_text(f"<!-- lessons -->[One]({ORIGINAL.as_posix()})")
    Path("docs/glossary.md").write_text(f"# Terms\n\n[Back](../{ORIGINAL.as_posix()})")


def update(words):
    nbformat.write(lesson(words), ORIGINAL)
    return copy_lessons.main().read_text("utf-8")


def change(path, how):
    notebook = nbformat.read(path, 4)
    how(notebook)
    nbformat.write(notebook, path)


def copies():
    return {path: path.read_bytes() for path in Path("my-lessons").rglob("*") if path.is_file()}


def test_the_real_copies_are_unrun_hide_their_solutions_and_link_up(tmp_path, monkeypatch):
    monkeypatch.setattr(copy_lessons, "COPIES", tmp_path)
    copy_lessons.main()
    texts = {page: page.read_text("utf-8") for page in tmp_path.rglob("*.md")}
    for path in tmp_path.glob("*.ipynb"):
        cells = nbformat.read(path, 4).cells
        for cell in (cell for cell in cells if cell.cell_type == "code"):
            assert not cell.outputs and not re.search(r"def solution|folded\(", cell.source)
        texts[path] = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert f"]({path.name})" in (tmp_path / "00_welcome.md").read_text("utf-8")
    for path, text in texts.items():
        for link in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", text):
            assert (path.parent / link).resolve() in texts, f"{path.name} links to {link}"


def test_making_a_copy_leaves_the_lesson_alone():
    notebook = lesson()
    before = nbformat.writes(notebook)
    nbformat.validate(learner_copy(notebook))
    assert nbformat.writes(notebook) == before


def test_the_fingerprint_is_the_one_in_older_copies():
    cells = [new_code_cell("1 + 1\n", metadata={"tags": ["hide-cell"], "jupyter": {}})]
    assert fingerprint(new_notebook(cells=cells)) == "952a1e3ac990a0fc"


def run_all(notebook):
    notebook.metadata.language_info.version = "3.11.7"
    for number, cell in enumerate((c for c in notebook.cells if c.cell_type == "code"), start=1):
        cell.execution_count = number


WORK = {
    "edited": lambda notebook: notebook.cells.append(new_markdown_cell("My notes")),
    "run": run_all,
    "signed": lambda notebook: notebook.metadata.update(authors=[{"name": "Me"}]),
}


@pytest.fixture(params=["a copy of today", "a copy of 0.1"])
def first_copy(course, request):
    if request.param == "a copy of today":
        copy_lessons.main()
    else:
        shutil.copy(ORIGINAL, COPY)


def test_an_untouched_copy_is_refreshed(first_copy):
    assert "_v2" not in update("Second edition.")
    assert "Second edition." in COPY.read_text("utf-8")


@pytest.mark.parametrize("work", WORK)
def test_work_is_kept_and_the_new_edition_goes_beside_it(first_copy, work, capsys):
    change(COPY, WORK[work])
    mine, beside = COPY.read_bytes(), COPY.with_stem("01_a_v2")
    assert "[One](01_a_v2.ipynb)" in update("Second edition.")
    assert COPY.read_bytes() == mine and "Second edition." in beside.read_text("utf-8")
    assert str(COPY) in capsys.readouterr().out

    change(beside, WORK[work])
    before = copies()
    copy_lessons.main()
    assert copies() == before
    assert "[One](01_a_v3.ipynb)" in update("Third edition.")
    assert beside.read_bytes() == before[beside]


def test_pages_are_refreshed_unless_they_hold_notes(course):
    original, copy = Path("docs/glossary.md"), Path("my-lessons/docs/glossary.md")
    for text in ("Old.", "New."):
        original.write_text(text)
        copy_lessons.main()
    copy.write_text(copy.read_text().replace("New.", "Mine."))
    original.write_text("Newer.")
    assert "docs/glossary_v2.md" in copy_lessons.main().read_text("utf-8")
    assert copy.read_text().startswith("Mine.")


@pytest.mark.parametrize("is_edited", [False, True])
def test_the_appendix_under_its_former_name(course, is_edited):
    former = Path(shutil.copy(APPENDIX, "my-lessons/10_appendix_the_numbers.ipynb"))
    if is_edited:
        change(former, WORK["edited"])
    welcome = copy_lessons.main().read_text("utf-8")
    assert former.exists() == (former.name in welcome) == is_edited


def test_a_full_disk_leaves_no_part_of_a_copy(course, full_disk):
    with full_disk(), pytest.raises(SystemExit, match="could not be updated"):
        copy_lessons.main()
    assert copies() == {}


@pytest.mark.parametrize("damaged", [b'{"cells": [{"source": "my wo', b"[]", b"{}", b"\xff"])
def test_a_damaged_copy_is_kept_beside_a_whole_one(course, damaged):
    COPY.write_bytes(damaged)
    copy_lessons.main()
    assert COPY.read_bytes() == damaged and nbformat.read(COPY.with_stem("01_a_v2"), 4).cells


@pytest.fixture
def address(course, tmp_path):
    """Where `make lab` tells the learner to go."""
    own = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"), str(tmp_path / "jupyter"))
    command = [sys.executable, "-m", "tools.lab", "--no-browser", "--allow-root"]
    with subprocess.Popen(
        command, env=with_this_package() | own, stderr=subprocess.PIPE, text=True
    ) as server:
        found = (re.search(r"http://127\.0\.0\.1:\S+", line) for line in server.stderr)
        yield next(filter(None, found))[0]
        server.terminate()
        server.communicate()


@pytest.mark.skipif(not BROWSER and not os.environ.get("CI"), reason="no Chromium on the PATH")
def test_a_learners_first_minutes(address):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER, args=quiet).new_page()
        page.set_default_timeout(90_000)
        page.goto(address)
        page.get_by_role("link", name="One", exact=True).click()
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        notebook = page.locator(".jp-Notebook")
        expect(notebook.locator(".jp-OutputArea-output")).to_have_count(0)

        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        notebook.get_by_text("42", exact=True).wait_for()
        assert "secret" not in notebook.inner_text()
        notebook.locator("summary").click()
        expect(notebook).to_contain_text(re.compile(r"print\(secret\).*It is right", re.S))

        notebook.get_by_role("link", name="the glossary").click()
        page.get_by_role("heading", name="Terms").wait_for()
        page.get_by_role("link", name="Back").click()
        expect(notebook).to_be_visible()
