"""Build the offline book from the lessons and docs: `python -m tools.build_site [FOLDER]`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

ROOT = Path(__file__).parents[1]
PAGES = ("README.md", "docs/*.md", "notebooks/*.ipynb", "figures/05-pruned-titanic-tree.png")


def build_site(output: Path) -> int:
    """The pages keep their paths, so that one link works on the site and in the repository."""
    with TemporaryDirectory() as folder:
        source = shutil.copytree(ROOT / "docs" / "site", Path(folder, "source"))
        for page in (page for pattern in PAGES for page in ROOT.glob(pattern)):
            copy = source / page.relative_to(ROOT)
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(page, copy)
        # Sphinx and myst-nb leave caches beside their output, so build here and copy the result.
        status = build_main(["-q", "-W", "-d", f"{folder}/cache", str(source), f"{folder}/html"])
        if status == 0:
            shutil.copytree(f"{folder}/html", output, dirs_exist_ok=True)
        return status


if __name__ == "__main__":
    sys.exit(build_site(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "site"))
