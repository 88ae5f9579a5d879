"""Record the text of each section, glossary entry and documented name, for `scorer.js`."""

import json
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

# An excerpt must not give an answer away, or quote what makes no sense as a line of text.
ANSWERS = "details.hide, .quick-question details, .model-answer"
UNQUOTED = f"{ANSWERS}, .headerlink, .math, .dataframe, style, label"


def words(element: Tag) -> str:
    return " ".join(element.get_text().split())


def place(element: Tag, title: str, text: str) -> dict[str, str]:
    return {"anchor": f"#{element['id']}", "title": title, "text": text}


def places(body: str) -> Iterator[dict[str, str]]:
    """Last first. Each is cut out once it is read, so that what holds it does not repeat it."""
    page = BeautifulSoup(body, "html.parser")
    for element in page.select(UNQUOTED):
        element.extract()
    for element in reversed(page.select("section[id], dl.glossary, dl.py")):
        if element.name == "section":
            heading = element.select("h1, h2, h3, h4, h5, h6")[0].extract()
            yield place(element, words(heading), words(element))
        for term in reversed(element.select(":scope > dt[id]")):
            name = str(term["id"]) if "py" in element["class"] else words(term)
            yield place(term, name, words(term.find_next_siblings("dd")[0]))
        element.extract()


def setup(app: Sphinx) -> None:
    pages = {}

    def read_page(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
        if page == "search":
            app.add_js_file("places.js")
        else:
            pages[page] = list(places(context.get("body", "")))[::-1]

    def write_places(app: Sphinx, error: Exception | None) -> None:
        if error is None:
            script = f"const PLACES = {json.dumps(pages, sort_keys=True)};"
            (app.outdir / "_static" / "places.js").write_text(script)

    app.connect("html-page-context", read_page)
    app.connect("build-finished", write_places)
