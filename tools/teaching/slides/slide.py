"""A slide, and the pieces that several kinds of slide share."""

from dataclasses import dataclass

from tools.teaching.slides.blocks import Block, Kind
from tools.teaching.slides.prose import inline_html


@dataclass
class Slide:
    layout: str  # a class in deck.css
    title: str  # Markdown, like the topic above it; the rest is HTML
    body: str = ""
    topic: str = ""
    beside: str = ""  # an earlier figure or table that the body talks about
    notes: str = ""


def bullets(items: list[str], tag: str = "ul") -> str:
    return f"<{tag}>{''.join(f'<li>{inline_html(item)}</li>' for item in items)}</{tag}>"


def notes_of(blocks: list[Block]) -> str:
    return "".join(block.html for block in blocks if block.kind is not Kind.FIGURE)
