"""Read an executed lesson as sections of blocks. Of an exercise, only the heading is ever read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from html import escape

from bs4 import BeautifulSoup
from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode

from tools.teaching.slides.figures import slide_figure, typed_title
from tools.teaching.slides.prose import MARKDOWN

ANSWER_TAGS = {"hide-cell", "solution", "model-answer", "your-answer"}
EXERCISE = re.compile(r"Exercise \d")


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    FORMULA = auto()
    LIST = auto()
    QUESTION = auto()
    CODE = auto()  # a cell that shows nothing
    PRINTOUT = auto()
    TABLE = auto()
    FIGURE = auto()
    ASIDE = auto()


MARKDOWN_KINDS = {
    "heading": Kind.HEADING,
    "paragraph": Kind.PARAGRAPH,
    "math_block": Kind.FORMULA,
    "bullet_list": Kind.LIST,
    "ordered_list": Kind.LIST,
    "table": Kind.TABLE,
    "fence": Kind.TABLE,  # a listing in the prose is introduced and shown as a table is
}


@dataclass(eq=False)
class Block:
    kind: Kind
    html: str
    text: str = ""  # the Markdown of prose, the plain text of an output, or a figure's title
    code: str = ""
    items: list[str] = field(default_factory=list)


@dataclass
class Section:
    heading: str
    blocks: list[Block] = field(default_factory=list)
    is_template: bool = False  # code to copy and adapt, which is work for the keyboard


def sections(notebook: NotebookNode) -> list[Section]:
    found = [Section("")]
    for cell in notebook.cells:
        for block in blocks_of(cell):
            if block.kind is Kind.HEADING:
                found.append(Section(block.text))
            elif not EXERCISE.match(found[-1].heading):
                found[-1].blocks.append(block)
                found[-1].is_template |= "template" in cell.metadata.get("tags", [])
    return found[1:]


def blocks_of(cell: NotebookNode) -> Iterator[Block]:
    tags = set(cell.metadata.get("tags", []))
    if tags & ANSWER_TAGS or not cell.source.strip():
        return
    if cell.cell_type == "code":
        yield from code_blocks(cell, is_folded="hide-input" in tags)
    elif "quick-question" in tags:
        question, first, options = cell.source.partition("<details>")
        question = " ".join(question.replace("**Quick question.**", "").split())
        yield Block(Kind.QUESTION, MARKDOWN.render(first + options), question)
    elif "aside" in tags:
        yield Block(Kind.ASIDE, MARKDOWN.render(cell.source))
    elif cell.cell_type == "markdown":
        yield from markdown_blocks(cell.source)


def markdown_blocks(source: str) -> Iterator[Block]:
    for node in SyntaxTreeNode(MARKDOWN.parse(source)).children:
        kind = MARKDOWN_KINDS.get(node.type, Kind.ASIDE)
        html = MARKDOWN.renderer.render(node.to_tokens(), MARKDOWN.options, {})
        items = [text_of(item) for item in node.children] if kind is Kind.LIST else []
        if kind is Kind.TABLE:
            start, end = node.map or (0, 0)
            yield Block(kind, html, "\n".join(source.splitlines()[start:end]))
        else:
            yield Block(kind, html, text_of(node), items=items)


def text_of(node: SyntaxTreeNode) -> str:
    lines = [part.content for part in node.walk() if part.type in ("inline", "math_block")]
    return " ".join(" ".join(lines).split())


def code_blocks(cell: NotebookNode, *, is_folded: bool) -> Iterator[Block]:
    if cell.execution_count is None:
        raise ValueError("it has not been executed. Run `make notebooks`")
    code = "" if is_folded else cell.source
    parts, texts = [], []
    for output in cell.outputs:
        data = output.get("data") or {"text/plain": output.get("text", "")}
        html, text = data.get("text/html", ""), data.get("text/plain", "").rstrip()
        if "<figure" in html:
            title = typed_title(cell.source)
            yield Block(Kind.FIGURE, slide_figure(html, crop_title=bool(title)), title)
            continue
        html = html or MARKDOWN.render(data.get("text/markdown", ""))
        table = BeautifulSoup(html, "html.parser").table
        parts.append(str(table) if table else f"<pre>{escape(text)}</pre>")
        texts.append(text)
    if parts:
        kind = Kind.TABLE if any(part.startswith("<table") for part in parts) else Kind.PRINTOUT
        yield Block(kind, f'<div class="output">{"".join(parts)}</div>', "\n".join(texts), code)
    elif not cell.outputs:
        yield Block(Kind.CODE, "", code=code)
