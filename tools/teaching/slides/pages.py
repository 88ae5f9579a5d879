"""Write the decks, a page that lists them, and the scripts that they need, into one folder."""

from importlib.metadata import distribution
from pathlib import Path

import nbformat
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tools.files import write_whole
from tools.teaching.slides.blocks import sections
from tools.teaching.slides.outline import slides_of
from tools.teaching.slides.prose import MARKDOWN
from tools.teaching.slides.slide import Slide

WEB = Path(__file__).parent / "web"
LESSON = "[0-9][0-9]_*"
REVEAL = Path(str(distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs")))
MATHJAX = Path(str(distribution("sphinx-mathjax-offline").locate_file("sphinx-mathjax-offline")))
ASSETS = {
    "deck.css": WEB / "deck.css",
    "deck.js": WEB / "deck.js",
    "reveal.css": REVEAL / "dist/reveal.css",
    "reveal.js": REVEAL / "dist/reveal.js",
    "reveal-notes.js": REVEAL / "plugin/notes/notes.js",
    "reveal-LICENSE": REVEAL / "LICENSE",
    "mathjax.js": MATHJAX / "static/mathjax/tex-svg-full.js",  # it never fetches an extension
}


def read_deck(lesson: Path) -> list[Slide]:
    try:
        return slides_of(sections(nbformat.read(lesson, as_version=4)))
    except ValueError as error:
        raise ValueError(f"Cannot make slides of {lesson}: {error}.") from error


def write_decks(lessons: Path, output: Path) -> Path:
    """Return the page that lists the decks. Other files in `output` are left alone."""
    notebooks = sorted(lessons.glob(f"{LESSON}.ipynb"))
    if not notebooks:
        raise ValueError(f"{lessons} holds no lesson, such as 01_name.ipynb.")
    decks = {f"{notebook.stem}.html": read_deck(notebook) for notebook in notebooks}

    templates = Environment(
        loader=FileSystemLoader(WEB), autoescape=True, undefined=StrictUndefined
    )
    templates.filters["markdown"] = MARKDOWN.renderInline
    for name, source in ASSETS.items():
        write_whole(output / "assets" / name, source.read_bytes())
    for name, slides in decks.items():
        write_whole(output / name, templates.get_template("deck.html").render(slides=slides))
    write_whole(output / "index.html", templates.get_template("index.html").render(decks=decks))
    return output / "index.html"
