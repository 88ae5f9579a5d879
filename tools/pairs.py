"""Keep the two files of a lesson, NAME.py and NAME.ipynb, in agreement without losing an edit.

File times say nothing after a clone, so the notebook records a fingerprint of the cells that it
was last built from. Whichever file no longer has that fingerprint is the one that was edited.
"""

from pathlib import Path

import jupytext
import nbformat
from jupytext.combine import combine_inputs_with_outputs
from nbformat import NotebookNode

from tools.files import write_whole
from tools.fingerprints import authored, fingerprint

PAIRING = {
    "formats": "ipynb,py:percent",
    "notebook_metadata_filter": "-jupytext.text_representation.jupytext_version",
}


class BuildError(Exception):
    """Something that the author must put right."""


def read(path: Path) -> NotebookNode:
    try:
        return jupytext.read(path)
    except ValueError as error:
        raise BuildError(f"{path} cannot be read, so nothing was changed: {error}") from None


def latest(script: Path) -> NotebookNode:
    """The lesson as its author last left it, in whichever file that was."""
    paired = script.with_suffix(".ipynb")
    if not paired.exists():
        return read(script)
    notebook = read(paired)
    if any(cell.get("attachments") for cell in notebook.cells):
        raise BuildError(
            f"{paired} has a pasted image, which {script} cannot hold. Link to a file instead."
        )
    built, in_notebook = notebook.metadata.get("built_from"), fingerprint(notebook)
    if not script.exists():
        if in_notebook == built:
            raise BuildError(
                f"{script} is missing. If you renamed or deleted one file of a lesson, do the same "
                f"to the other. To get the script back, run: jupytext --to py:percent {paired}"
            )
        return notebook
    source = read(script)
    if in_notebook in (built, fingerprint(source)):
        source.metadata = combine_inputs_with_outputs(source, notebook).metadata
        return source
    if fingerprint(source) != built:
        raise BuildError(
            f"Both {script} and {paired} have been edited, so neither was changed. Copy the edits "
            "that you want into one of them, and delete the other: it will be rebuilt."
        )
    return notebook


def save(script: Path, notebook: NotebookNode) -> None:
    """Write the notebook, and first the script if its cells are not already the same."""
    pairing = PAIRING | notebook.metadata.get("jupytext", {})
    notebook.metadata["jupytext"] = {key: pairing[key] for key in PAIRING}
    notebook.metadata["built_from"] = fingerprint(notebook)
    if not script.exists() or fingerprint(read(script)) != fingerprint(notebook):
        cells = [cell | {"metadata": authored(cell)} for cell in notebook.cells]
        plain = nbformat.from_dict(notebook | {"cells": cells})
        write_whole(script, jupytext.writes(plain, fmt="py:percent"))
    write_whole(script.with_suffix(".ipynb"), nbformat.writes(notebook) + "\n")
    mark_in_step(script)


def mark_in_step(script: Path) -> None:
    """Jupytext trusts file times: JupyterLab will not open a notebook newer than its script."""
    if script.stat().st_mtime < script.with_suffix(".ipynb").stat().st_mtime:
        script.touch()
