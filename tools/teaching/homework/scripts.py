"""Turn an assignment's percent script into an nbgrader source notebook.

A cell with a solution in it is the student's to edit, and every other is locked. `part` names a
cell in the gradebook, and `points` makes it count.
"""

from pathlib import Path

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

SCRIPTS = sorted(Path(__file__).with_name("assignments").glob("hw*.py"))
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
INSTRUCTIONS = """\
## How to work

- **Work where you ran the lessons,** so that treelab is installed. Keep `{name}.csv` beside this
  notebook. Its rows are simulated for you alone: a classmate's numbers will be wrong for you.
- **Replace each `YOUR CODE HERE`,** and delete the `raise` line under it. Keep the names that the
  question gives. You may add cells, and use treelab, scikit-learn and any code from the lessons.
- **Do not round.** If you type a number in, give seven significant digits.
- **The cell after each answer** shows your numbers, or tries your function once. The marking runs
  further tests there, on other inputs too.
- **Before you hand in,** restart the kernel and run every cell. Hand in this notebook alone, and
  do not rename it."""


def source_notebook(script: Path) -> NotebookNode:
    title, *rest = jupytext.read(script, fmt="py:percent").cells
    cells = [title, new_markdown_cell(INSTRUCTIONS.format(name=script.stem)), *rest]
    for number, cell in enumerate(cells):
        is_answer = "BEGIN SOLUTION" in cell.source
        cell.id = cell.metadata.get("part", f"cell-{number}")
        role = {
            "schema_version": 3,
            "grade_id": cell.id,
            "solution": is_answer,
            "locked": not is_answer,
            "grade": "points" in cell.metadata,
        }
        if role["grade"]:
            role["points"] = cell.metadata["points"]
        cell.metadata = {"nbgrader": role}
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
