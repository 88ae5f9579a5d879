"""Execute the lessons that are out of date, and collect their figures: `python -m tools.build`.

A lesson is up to date if its two files, its figures, the package and the lock all have the
contents that they had after its last run.
"""

import hashlib
import multiprocessing
import os
import shutil
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

from tools.compile_engine import compile_engine
from tools.pairs import BuildError, authored, fingerprint, read, reconcile
from treelab.course.display import FIGURE_FOLDER

NOTEBOOKS, FIGURES, STAMPS = Path("notebooks"), Path("figures"), Path(".build/stamps")
LESSON_NAMES = ("[0-9][0-9]_*", "appendix_*")

METADATA = {
    "jupytext": {
        "formats": "ipynb,py:percent",
        "notebook_metadata_filter": "-jupytext.text_representation.jupytext_version",
    },
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
# How JupyterLab and the site fold a cell that has one of these tags.
FOLDS = {
    "hide-cell": {
        "jupyter": {"source_hidden": True, "outputs_hidden": True},
        "mystnb": {
            "code_prompt_show": "Show the solution",
            "code_prompt_hide": "Hide the solution",
        },
    },
    "hide-input": {
        "jupyter": {"source_hidden": True},
        "mystnb": {"code_prompt_show": "Show the code", "code_prompt_hide": "Hide the code"},
    },
}


def lessons() -> list[Path]:
    files = (
        path
        for name in LESSON_NAMES
        for suffix in (".py", ".ipynb")
        for path in NOTEBOOKS.glob(name + suffix)
    )
    return sorted({path.with_suffix(".py") for path in files})


def digest(paths: Iterable[Path]) -> str:
    contents = hashlib.sha256()
    for path in sorted(filter(Path.is_file, paths)):
        contents.update(path.as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return contents.hexdigest()


def state(script: Path, figures: list[str]) -> str:
    package = [*Path("treelab").rglob("*.py"), *Path("treelab").rglob("*.csv")]
    own = [script, script.with_suffix(".ipynb"), *(FIGURES / name for name in figures)]
    return digest([*own, *package, Path("requirements.txt"), Path("tools/build.py")])


def execute(script: Path, figures: Path) -> NotebookNode:
    notebook = read(script)
    for number, cell in enumerate(notebook.cells, start=1):
        cell.id = f"cell-{number}"
        cell.metadata = authored(cell)
        for tag in cell.metadata.get("tags", []):
            cell.metadata.update(FOLDS.get(tag, {}))
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=600,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
    )
    try:
        client.execute(cwd=script.parent, env=os.environ | {FIGURE_FOLDER: str(figures)})
    except CellExecutionError as error:
        number = max(n for n, cell in enumerate(notebook.cells, 1) if cell.get("execution_count"))
        raise BuildError(
            f"{script}, cell {number}, failed; its notebook is as it was.\n{error}"
        ) from None
    notebook.metadata = METADATA | {"built_from": fingerprint(notebook)}
    notebook.nbformat_minor = 5
    return notebook


def build(script: Path) -> str:
    """Bring one lesson up to date, and say what was done."""
    reconcile(script)
    paired, stamp = script.with_suffix(".ipynb"), STAMPS / script.stem
    last_state, *last_figures = stamp.read_text().split() if stamp.exists() else [""]
    if last_state == state(script, last_figures):
        return f"{script.stem}: up to date"

    before, start = digest([script, paired]), time.perf_counter()
    with TemporaryDirectory(dir=STAMPS) as folder:
        drawn, result = Path(folder, "figures").resolve(), Path(folder, paired.name)
        drawn.mkdir()
        result.write_text(
            nbformat.writes(execute(script, drawn)) + "\n", encoding="utf-8", newline="\n"
        )
        if digest([script, paired]) != before:
            raise BuildError(
                f"{script.stem} was edited while it ran, so nothing was saved. Run make again."
            )
        result.replace(paired)
        for name in last_figures:
            (FIGURES / name).unlink(missing_ok=True)
        figures = []
        for file in sorted(drawn.iterdir()):
            figures.append(f"{script.stem[:2]}-{file.name}")
            shutil.move(file, FIGURES / figures[-1])
    stamp.write_text("\n".join([state(script, figures), *figures]))
    return f"{script.stem}: executed in {time.perf_counter() - start:.0f} s"


def main(names: list[str]) -> int:
    """Build the lessons whose names start with one of `names`, or all of them."""
    for folder in (FIGURES, STAMPS):
        folder.mkdir(parents=True, exist_ok=True)
    chosen = [script for script in lessons() if script.name.startswith(tuple(names) or "")]
    compile_engine()  # once, and not in every kernel
    failures = 0
    with multiprocessing.get_context("spawn").Pool(min(4, os.cpu_count() or 1)) as pool:
        for job in [pool.apply_async(build, (script,)) for script in chosen]:
            try:
                print(job.get(), flush=True)
            except BuildError as error:
                print(error, file=sys.stderr, flush=True)
                failures += 1
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
