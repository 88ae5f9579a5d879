"""Lay out a deck: its cover, objectives, parts, sections, summaries, pitfalls and exercises."""

import math
from itertools import groupby

from tools.teaching.slides.blocks import EXERCISE, Kind, Section
from tools.teaching.slides.prose import RUN_IN_HEAD, n_words, terms
from tools.teaching.slides.rules import SectionSlides
from tools.teaching.slides.slide import Slide, bullets, notes_of

LIST_WORDS = 75


def slides_of(lesson: list[Section]) -> list[Slide]:
    if not lesson:
        raise ValueError("it has no heading")
    first, *others = lesson
    topics = [term for section in lesson for block in section.blocks for term in terms(block.text)]
    topics += [section.heading for section in lesson if not EXERCISE.match(section.heading)]
    slides = opening_slides(first)
    for is_exercise, run in groupby(others, lambda section: bool(EXERCISE.match(section.heading))):
        if is_exercise:
            names = [section.heading.removeprefix("Exercise ") for section in run]
            slides.append(Slide("exercises", "Exercises", bullets(names)))
            continue
        for section in run:
            if made := section_slides(section, topics):
                slides += made
            else:
                slides[-1].notes += notes_of(section.blocks)
    return slides


def opening_slides(section: Section) -> list[Slide]:
    label, _, name = section.heading.partition(". ")
    question = next((block.html for block in section.blocks if block.kind is Kind.PARAGRAPH), "")
    cover = Slide("cover", name, question, label, notes=notes_of(section.blocks))
    return [cover, *list_slides("By the end you can", section)]


def section_slides(section: Section, topics: list[str]) -> list[Slide]:
    heading = section.heading
    if heading.startswith(("Exercises", "How these notebooks")):
        return []
    if heading.startswith(("Summary", "Pitfalls")):
        return list_slides(heading, section)
    if section.is_template:
        steps = [head[1] for block in section.blocks if (head := RUN_IN_HEAD.match(block.text))]
        return [Slide("list", heading, bullets(steps, "ol"), notes=notes_of(section.blocks))]
    if heading.startswith("Part "):
        label, _, name = heading.partition(". ")
        return [Slide("cover", name, topic=label, notes=notes_of(section.blocks))]
    return SectionSlides(section, topics).make()


def list_slides(title: str, section: Section) -> list[Slide]:
    """Any table, and then whole items, shared evenly among as few slides as will hold them."""
    items = [item for block in section.blocks for item in block.items]
    count = min(math.ceil(n_words(items) / LIST_WORDS), len(items))
    shares = [items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count)]
    notes = notes_of(section.blocks)
    tables = [block.html for block in section.blocks if block.kind is Kind.TABLE]
    return [Slide("list", title, body, notes=notes) for body in [*tables, *map(bullets, shares)]]
