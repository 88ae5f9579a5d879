"""nbgrader's settings for the course. class/homework/nbgrader_config.py calls `configure`."""

import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Unicode
from traitlets.config import Config

from tools.files import write_whole
from tools.teaching.homework.roster import read_roster


def issued_table(course: Path, assignment: str, student: str) -> Path:
    return course / "issued" / assignment / f"{student}.csv"


class RestoreTable(NbGraderPreprocessor):
    """Mark a notebook on the table issued to its student, whatever was handed in with it."""

    course = Unicode().tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        assignment, student = (resources["nbgrader"][key] for key in ("assignment", "student"))
        table = issued_table(Path(self.course), assignment, student)
        if not table.exists():
            raise FileNotFoundError(
                f"{student} was issued no table for {assignment}. Is that their id in roster.csv?"
            )
        write_whole(Path(resources["metadata"]["path"], f"{assignment}.csv"), table.read_bytes())
        return nb, resources


def configure(config: Config, course: Path) -> None:
    config.CourseDirectory.root = config.RestoreTable.course = str(course.resolve())
    config.CourseDirectory.course_id = "treelab"
    config.ClearMarkScheme.enforce_metadata = False  # a rubric sits in its question's cell
    config.OverwriteCells.add_missing_cells = True
    steps = Autograde.autograde_preprocessors.default()
    config.Autograde.autograde_preprocessors = [RestoreTable, *steps]
    config.Execute.timeout = 120  # seconds a cell; the first fit may have to compile the engine
    # nbgrader fails a test that writes to stderr, so a mere warning would cost a right answer.
    config.IgnorePattern.enabled = True
    config.IgnorePattern.pattern = ".*"

    # Learning platforms and browsers add to a file's name, at both ends. Longest first, so that
    # "ada-2" is not taken for a second download of "ada".
    ids = sorted(read_roster(course / "roster.csv"), key=len, reverse=True)
    student = "|".join(map(re.escape, ids))
    config.FileNameCollectorPlugin.named_regexp = (
        rf".*(?P<file_id>hw\d+)-(?P<student_id>{student})(?![A-Za-z0-9])[^/\\]*$"
    )
