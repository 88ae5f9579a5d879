"""Make a Sphinx glossary of docs/glossary.md, which is plain Markdown so that it reads anywhere.

An entry is a list item: `- **term**, **other name**: Meaning. [Lesson 4](notebook#Heading)`.
"""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

GLOSSARY = "docs/glossary"
LIST = re.compile(r"(?:^- .*\n(?:  .*\n)*)+", re.MULTILINE)


def as_directive(entries: re.Match[str]) -> str:
    lines = []
    for entry in re.split(r"^- ", entries[0], flags=re.MULTILINE)[1:]:
        names, _, meaning = " ".join(entry.split()).partition("**: ")
        if not meaning:
            raise ValueError(f"A glossary entry must begin with '**term**: ', unlike: {entry}")
        lines += [*names.removeprefix("**").split("**, **"), f"  {meaning}", ""]
    return "\n".join(["```{glossary}", *lines, "```\n"])


def make_glossary(app: Sphinx, page: str, source: list[str]) -> None:
    if page == GLOSSARY:
        source[0] = LIST.sub(as_directive, source[0])


def index_explanations(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """List each term under the section that its entry links to, so that search offers that too."""
    if GLOSSARY not in app.env.found_docs:
        return
    headings = app.env.metadata[page].get("myst_slugs", {})
    for link in app.env.get_doctree(GLOSSARY).findall(addnodes.pending_xref):
        if link["reftarget"] == page and link.get("reftargetid") in headings:
            _, section, _ = headings[link["reftargetid"]]
            terms = link.parent.parent.parent.findall(nodes.term)
            entries = [("single", term.astext(), section, "main", None) for term in terms]
            doctree += addnodes.index(entries=entries)


def setup(app: Sphinx) -> None:
    app.connect("source-read", make_glossary)
    app.connect("doctree-resolved", index_explanations)
