"""Build the offline book from the lessons and docs: `python -m tools.build_site [FOLDER]`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

ROOT = Path(__file__).parents[1]
SETTINGS = ROOT / "docs" / "site"
PAGES = ("README.md", "docs/*.md", "notebooks/*.ipynb", "figures/05-pruned-titanic-tree.png")
WRITTEN = ".written"  # lists the files of a build, so that the next can remove those and no others


def gather(source: Path) -> None:
    """The pages keep their paths, so that one link works on the site and in the repository."""
    shutil.copytree(SETTINGS / "pages", source, dirs_exist_ok=True)
    for page in (page for pattern in PAGES for page in ROOT.glob(pattern)):
        copy = source / page.relative_to(ROOT)
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(page, copy)


def build(source: Path, output: Path) -> int:
    """Any warning, such as a dead link, fails the build and leaves `output` as it was."""
    # Sphinx and myst-nb leave caches beside their output, so build here and copy the result.
    with TemporaryDirectory() as folder:
        options = ["-q", "-W", "-c", str(SETTINGS), "-d", f"{folder}/cache"]
        status = build_main([*options, str(source), f"{folder}/html"])
        if status == 0:
            publish(Path(folder, "html"), output)
        return status


def publish(book: Path, output: Path) -> None:
    names = {file.relative_to(book).as_posix() for file in book.rglob("*") if file.is_file()}
    shutil.copytree(book, output, dirs_exist_ok=True)
    if (written := output / WRITTEN).exists():
        for name in set(written.read_text("utf-8").splitlines()) - names:
            (output / name).unlink(missing_ok=True)
    written.write_text("\n".join(sorted(names)), "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as pages:
        gather(Path(pages))
        sys.exit(build(Path(pages), Path(sys.argv[1]) if sys.argv[1:] else ROOT / "site"))
