"""Keep the two files of a lesson, NAME.py and NAME.ipynb, in agreement without losing an edit.

File times say nothing after a clone, so the notebook records a fingerprint of the cells that it
was last built from. Whichever file no longer has that fingerprint is the one that was edited.
"""

import hashlib
import json
from pathlib import Path

import jupytext
from nbformat import NotebookNode

# What viewers and the build put in a cell's metadata, as opposed to what an author writes there.
NOT_AUTHORED = {
    "collapsed", "execution", "jupyter", "lines_to_end_of_cell_marker", "lines_to_next_cell",
    "mystnb", "scrolled", "trusted",
}  # fmt: skip


class BuildError(Exception):
    """Something that the author must put right."""


def read(path: Path) -> NotebookNode:
    try:
        return jupytext.read(path)
    except ValueError as error:
        raise BuildError(f"{path} cannot be read, so nothing was changed: {error}") from None


def authored(cell: NotebookNode) -> dict[str, object]:
    return {
        key: value
        for key, value in cell.metadata.items()
        if key not in NOT_AUTHORED and value != []
    }


def fingerprint(notebook: NotebookNode) -> str:
    cells = [
        (c.cell_type, c.source.strip(), authored(c), c.get("attachments")) for c in notebook.cells
    ]
    return hashlib.sha256(json.dumps(cells, sort_keys=True).encode()).hexdigest()[:16]


def reconcile(script: Path) -> None:
    """Carry an edit of the notebook over to the script, which is what gets executed."""
    paired = script.with_suffix(".ipynb")
    if not paired.exists():
        return
    notebook = read(paired)
    if any(cell.get("attachments") for cell in notebook.cells):
        raise BuildError(
            f"{paired} has a pasted image, which {script} cannot hold. Link to a file instead."
        )
    built, in_notebook = notebook.metadata.get("built_from"), fingerprint(notebook)
    in_script = fingerprint(read(script)) if script.exists() else None
    if in_script is not None and in_notebook in (built, in_script):
        return
    if in_script not in (built, None):
        raise BuildError(
            f"Both {script} and {paired} have been edited, so neither was changed. Copy the edits "
            "that you want into one of them, and delete the other: it will be rebuilt."
        )
    for cell in notebook.cells:
        cell.metadata = authored(cell)
    jupytext.write(notebook, script, fmt="py:percent")
