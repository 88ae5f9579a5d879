"""Fill my-lessons/ with the lessons, the docs and a welcome page: `python -m tools.copy_lessons`.

Each copy records a fingerprint of what it held when it was made. One that still has it, and was
never run, is the course's to refresh. Any other is the learner's, and a newer one goes beside it.
"""

import re
from itertools import count
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from tools.files import write_whole
from tools.fingerprints import digest, fingerprint
from tools.learner import learner_copy
from tools.lessons import lessons

COPIES = Path("my-lessons")
WELCOME = Path(__file__).with_name("lab_files") / "welcome.md"
FORMER_NAMES = {"appendix_the_numbers.ipynb": "10_appendix_the_numbers.ipynb"}
NOT_THE_LEARNERS = {"built_from", "copy_of", "kernelspec", "language_info"}  # notebook metadata
PAGE_RECORD = re.compile(r"(?s)(.*)\n<!-- copy of (\w+) -->\n")


class Copy(NamedTuple):
    edition: str | None  # the fingerprint that it was made with
    is_untouched: bool


def was_run(notebook: NotebookNode) -> bool:
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    if "built_from" in notebook.metadata:
        # Copies of 0.1 came with outputs. Jupyter adds Python's version when it saves one.
        is_saved = "version" in notebook.metadata.get("language_info", {})
        return is_saved or counts != list(range(1, len(counts) + 1))
    return any(counts) or any(cell.get("outputs") for cell in notebook.cells)


def examine(path: Path) -> Copy:
    if not path.exists() or path.stat().st_size == 0:
        return Copy(None, is_untouched=True)
    try:
        text = path.read_text("utf-8")
        if record := PAGE_RECORD.fullmatch(text):
            return Copy(record[2], digest(record[1].encode()) == record[2])
        notebook = nbformat.reads(text, as_version=4)
        edition = notebook.metadata.get("copy_of") or notebook.metadata.get("built_from")
        is_edited = fingerprint(notebook) != edition or set(notebook.metadata) - NOT_THE_LEARNERS
        return Copy(edition, not is_edited and not was_run(notebook))
    except (ValueError, AttributeError, nbformat.ValidationError):
        return Copy(None, is_untouched=False)  # damaged, but there may be work to rescue


def place(path: Path, text: str, edition: str) -> Path:
    """Write to the first of NAME, NAME_v2, ... that holds nobody's work, and return that."""
    for version in count(1):
        slot = path.with_stem(f"{path.stem}_v{version}") if version > 1 else path
        found = examine(slot)
        if found.edition == edition:
            break
        if found.is_untouched:
            write_whole(slot, text)
            break
    return slot


def place_page(path: Path, text: str) -> Path:
    edition = digest(text.encode())
    return place(path, f"{text}\n<!-- copy of {edition} -->\n", edition)


def place_lesson(original: Path) -> Path:
    notebook = learner_copy(nbformat.read(original, as_version=4))
    notebook.metadata["copy_of"] = edition = fingerprint(notebook)
    return place(COPIES / original.name, nbformat.writes(notebook) + "\n", edition)


def retire(former: Path) -> None:
    """Delete the copy under a former name, unless it holds work or a kept copy links to it."""
    link = f"]({former.name}".encode()
    is_linked = any(link in path.read_bytes() for path in COPIES.glob("*.ipynb"))
    if examine(former).is_untouched and not is_linked:
        former.unlink(missing_ok=True)


def welcome_page(newest: dict[str, str], kept: dict[str, str]) -> str:
    readme = Path("README.md").read_text("utf-8")
    route = readme.partition("<!-- lessons -->")[2].partition("<!-- end of lessons -->")[0]
    for name, copy in newest.items():
        route = route.replace(f"](notebooks/{name}", f"]({copy}")
    news = [
        f"- You have [{old}]({old}). The new one is [{new}]({new})." for old, new in kept.items()
    ]
    if news:
        news.insert(0, "## The course has moved on\n\nYour own copies are as you left them.\n")
    return WELCOME.read_text("utf-8").format(news="\n".join(news), route=route.strip())


def copy_lessons() -> Path:
    """Bring the folder up to date, and return its welcome page."""
    originals = [script.with_suffix(".ipynb") for script in lessons()]
    newest = {path.name: place_lesson(path).name for path in originals if path.exists()}
    kept = {name: copy for name, copy in newest.items() if copy != name}
    for name, former in FORMER_NAMES.items():
        retire(COPIES / former)
        if not examine(COPIES / former).is_untouched:
            kept[former] = newest[name]
    for page in Path("docs").glob("*.md"):
        text = page.read_text("utf-8").replace("](../notebooks/", "](../")
        if (copy := place_page(COPIES / page, text)).name != page.name:
            kept[page.as_posix()] = f"docs/{copy.name}"
    for old, new in kept.items():
        print(f"Kept your {COPIES / old}. The course now has a newer one: {COPIES / new}")
    return place_page(COPIES / "00_welcome.md", welcome_page(newest, kept))


def main() -> Path:
    try:
        return copy_lessons()
    except OSError as error:
        raise SystemExit(f"{COPIES}/ could not be updated; nothing was lost. {error}") from None


if __name__ == "__main__":
    print(f"Begin at {main()}")
