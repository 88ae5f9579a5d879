"""Short digests that tell whether anyone has changed a file or a notebook's cells."""

import hashlib
import json

from nbformat import NotebookNode

# What viewers and the build put in a cell's metadata, as opposed to what an author writes there.
NOT_AUTHORED = {
    "collapsed", "execution", "jupyter", "lines_to_end_of_cell_marker", "lines_to_next_cell",
    "mystnb", "scrolled", "trusted",
}  # fmt: skip


def digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:16]


def authored(cell: NotebookNode) -> dict[str, object]:
    return {
        key: value
        for key, value in cell.metadata.items()
        if key not in NOT_AUTHORED and value != []
    }


def fingerprint(notebook: NotebookNode) -> str:
    """Learners' copies record this, so a change to it would make them all look edited."""
    cells = [
        (c.cell_type, c.source.strip(), authored(c), c.get("attachments")) for c in notebook.cells
    ]
    return digest(json.dumps(cells, sort_keys=True).encode())
