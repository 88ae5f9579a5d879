"""The lesson runner, on a project of two tiny lessons."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from tools import build, copy_lessons
from tools.pairs import BuildError

ROOT = Path(__file__).parents[1]
SCRIPT, PAIRED, OTHER = (
    Path("notebooks/01_a.py"),
    Path("notebooks/01_a.ipynb"),
    Path("notebooks/02_b.py"),
)
FIGURE = """
# %%
from treelab.course import charts, show
show(charts.panels("one"), "blank", title="t", caption="c", alt="a")
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    for folder in (build.NOTEBOOKS, build.FIGURES, build.STAMPS, Path("treelab")):
        folder.mkdir(parents=True)
    SCRIPT.write_text("# %% [markdown]\n# Words.\n\n# %%\nprint(1 + 1)\n")
    assert "executed" in build.build(SCRIPT)
    return tmp_path


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, (0, 0))  # file times must not matter


def printed():
    return nbformat.read(PAIRED, 4).cells[1].outputs[0].text


def test_only_what_changed_runs_again(project):
    OTHER.write_text("# %%\nprint(5)\n")
    build.build(OTHER)
    edit(SCRIPT, "1 + 1", "1 + 2")
    assert ["executed" in build.build(script) for script in build.lessons()] == [True, False]
    assert printed() == "3\n"
    Path("treelab/new.py").write_text("")
    assert ["executed" in build.build(script) for script in build.lessons()] == [True, True]


def test_an_edit_to_the_notebook_reaches_the_script(project):
    edit(PAIRED, "1 + 1", "1 + 3")
    build.build(SCRIPT)
    assert "1 + 3" in SCRIPT.read_text() and printed() == "4\n"


def test_edits_to_both_stop_the_build(project):
    edit(PAIRED, "Words", "Mine")
    edit(SCRIPT, "1 + 1", "1 + 4")
    before = SCRIPT.read_bytes(), PAIRED.read_bytes()
    with pytest.raises(BuildError, match=r"01_a\.py and .*01_a\.ipynb"):
        build.build(SCRIPT)
    assert (SCRIPT.read_bytes(), PAIRED.read_bytes()) == before
    SCRIPT.unlink()
    build.build(SCRIPT)
    assert "Mine" in SCRIPT.read_text()


def test_a_failing_cell_is_named_and_spoils_nothing(project, capsys):
    before = PAIRED.read_bytes()
    edit(SCRIPT, "1 + 1", "1 / 0")
    assert build.main([]) == 1
    message = capsys.readouterr().err
    assert "01_a.py, cell 2" in message and "ZeroDivisionError" in message
    assert PAIRED.read_bytes() == before


def test_figures_come_back_byte_for_byte(project):
    SCRIPT.write_text(SCRIPT.read_text() + FIGURE)
    build.build(SCRIPT)
    files = [PAIRED, Path("figures/01-blank.png"), Path("figures/01-blank.svg")]
    first = [file.read_bytes() for file in files]
    files[1].unlink()
    assert "executed" in build.build(SCRIPT)
    assert [file.read_bytes() for file in files] == first


def test_a_lesson_run_by_hand_writes_nothing(tmp_path):
    (tmp_path / "notebooks").mkdir()
    subprocess.run([sys.executable, "-c", FIGURE], cwd=tmp_path / "notebooks", check=True)
    assert [path.name for path in tmp_path.rglob("*")] == ["notebooks"]


def test_the_learners_copies_survive_lab_and_clean(project):
    copy_lessons.main()
    copy = Path("my-lessons/01_a.ipynb")
    edit(copy, "Words", "My notes")
    copy_lessons.main()
    for folder in ("tools", "tests"):
        Path(folder).mkdir()
    subprocess.run(["make", "-f", ROOT / "Makefile", "clean"], check=True, capture_output=True)
    assert "My notes" in copy.read_text() and PAIRED.exists() and not build.STAMPS.exists()
