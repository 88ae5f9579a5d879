"""Link each docstring to its lesson, and let search find a name as the lessons write it."""

import re
from typing import Any

from book_lessons import jupyter_anchor
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxRole

import treelab

MENTION = re.compile(r'lesson (\d+), "(.+?)"')


class LessonRole(SphinxRole):
    """A link like those in Markdown, so that a dead one fails the build in the same way."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        ((number, heading),) = MENTION.findall(self.text)
        start = f"notebooks/{number:0>2}_"
        link = addnodes.pending_xref(
            "",
            nodes.inline(text=self.text),
            reftype="myst",
            refdomain="doc",
            reftarget=next((page for page in self.env.found_docs if page.startswith(start)), start),
            reftargetid=jupyter_anchor(heading),
            refexplicit=True,
        )
        self.set_source_info(link)
        return [link], []


def link_lessons(app: Sphinx, what: str, name: str, obj: Any, _: Any, lines: list[str]) -> None:
    lines[:] = [MENTION.sub(r":lesson:`\g<0>`", line) for line in lines]


def index_short_names(app: Sphinx, doctree: nodes.document) -> None:
    for signature in list(doctree.findall(addnodes.desc_signature)):
        if (name := signature.get("fullname")) in treelab.__all__:
            entry = ("single", f"tl.{name}", signature["ids"][0], "main", None)
            doctree += addnodes.index(entries=[entry])


def setup(app: Sphinx) -> None:
    app.add_role("lesson", LessonRole())
    app.connect("autodoc-process-docstring", link_lessons)
    app.connect("doctree-read", index_short_names)
