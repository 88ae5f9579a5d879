"""Give the learner their own copy of each lesson: `python -m tools.copy_lessons`."""

from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from tools.build import lessons

COPIES = Path("my-lessons")


def main() -> None:
    COPIES.mkdir(exist_ok=True)
    for script in lessons():
        original = script.with_suffix(".ipynb")
        if (copy := COPIES / original.name).exists():
            continue
        notebook = nbformat.read(original, as_version=4)
        del notebook.metadata["jupytext"]  # a copy is one file, with no twin to fall out with
        nbformat.write(notebook, copy)
        NotebookNotary().sign(notebook)  # sliders move only in a trusted notebook
        print(f"Copied {copy}")


if __name__ == "__main__":
    main()
