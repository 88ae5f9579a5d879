"""Turn a notebook into a page: its tagged Markdown cells, its anchors and its download."""

import json
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

from tools.learner import learner_copy

STYLED_TAGS = ("quick-question", "aside", "your-answer", "model-answer")


def jupyter_anchor(heading: str) -> str:
    """Jupyter's name for a heading, so that one link finds it there and here."""
    return heading.replace(" ", "-")


def is_lesson(page: str) -> bool:
    return page.startswith("notebooks/")


def mark_tagged_cells(app: Sphinx, page: str, source: list[str]) -> None:
    """myst-nb gives a class to a tagged code cell, but not to a tagged Markdown cell."""
    if not is_lesson(page):
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        for tag in cell["metadata"].get("tags", []):
            if tag in STYLED_TAGS:
                cell["source"] = f'<div class="{tag}">\n\n{"".join(cell["source"])}\n\n</div>'
    source[0] = json.dumps(notebook)


def add_buttons(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if is_lesson(page):
        script = context["pathto"](write_download(app, app.env.doc2path(page)), resource=True)
        download = button("Download this notebook", "download", f"loadScript('{script}')")
        context["header_buttons"].append(download)
    context["header_buttons"].append(button("Print this page", "print", "window.print()"))


def button(tooltip: str, icon: str, javascript: str) -> dict[str, str]:
    return {
        "type": "javascript",
        "javascript": javascript,
        "tooltip": tooltip,
        "icon": f"fas fa-{icon}",
        "label": icon,
        "classes": "pst-navbar-icon",
    }


def write_download(app: Sphinx, lesson: Path) -> str:
    """A page opened from disk may not fetch or save another file, but it may run a script."""
    text = nbformat.writes(learner_copy(nbformat.read(lesson, as_version=4)))
    name = f"_downloads/{lesson.stem}.js"
    (app.outdir / name).parent.mkdir(exist_ok=True)
    (app.outdir / name).write_text(f"saveFile({json.dumps(lesson.name)}, {json.dumps(text)});")
    return name


def setup(app: Sphinx) -> None:
    app.connect("source-read", mark_tagged_cells)
    app.connect("html-page-context", add_buttons, priority=502)  # the theme lists its own at 501
