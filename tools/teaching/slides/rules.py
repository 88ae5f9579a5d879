"""Choose the slides of a section that teaches. What they say is quoted from the lesson."""

import re
from html import escape
from itertools import takewhile

from tools.teaching.slides import exhibits, listings
from tools.teaching.slides.blocks import Block, Kind, Section
from tools.teaching.slides.prose import (
    MOST_WORDS,
    RUN_IN_HEAD,
    as_title,
    gist,
    has_arithmetic,
    inline_html,
    inline_math,
    is_plain,
    n_words,
    opening,
    points_back,
    sentences,
    term_title,
    terms,
    with_context,
)
from tools.teaching.slides.slide import Slide, bullets, notes_of

LEAST_WORDS, FINDING_WORDS, LIST_WORDS = 15, 32, 70
SHORT_LINES = 9
RUN_A_CELL = re.compile(r",? (?:and )?then run the next cell")
EXHIBITS = (Kind.FIGURE, Kind.TABLE, Kind.PRINTOUT)


class SectionSlides:
    """There is a rule for each kind of block. It takes the block's place, and may add a slide."""

    def __init__(self, section: Section, topics: list[str]) -> None:
        self.heading = section.heading
        self.blocks = section.blocks
        self.topics = topics
        self.slides: dict[int, Slide] = {}  # by the place of the block that each one shows
        self.shown: dict[int, Block] = {}  # the figures and outputs that have had a slide
        self.quoted: set[str] = set()

    def make(self) -> list[Slide]:
        rules = {
            Kind.PARAGRAPH: self.statement,
            Kind.FORMULA: self.formula,
            Kind.LIST: self.steps,
            Kind.QUESTION: self.question,
            Kind.CODE: self.code,
            Kind.PRINTOUT: self.result,
            Kind.TABLE: self.result,
            Kind.FIGURE: self.figure,
        }
        for place, block in enumerate(self.blocks):
            if block.kind in rules:
                rules[block.kind](place)
        if not self.slides or self.slides[min(self.slides)].layout in ("question", "result"):
            self.opening_words()
        self.share_notes()
        return [self.slides[place] for place in sorted(self.slides)]

    def share_notes(self) -> None:
        """A slide's notes run from the paragraph that leads up to it, as far as the next slide."""
        places = sorted(self.slides)
        for place, end in zip(places, [*places[1:], len(self.blocks)], strict=False):
            has_lead = self.kind(place) not in (Kind.PARAGRAPH, Kind.QUESTION)
            before = self.place_before(place)
            start = before if has_lead and self.paragraph(before) else place
            if self.kind(place) in EXHIBITS and self.paragraph(place + 1):
                end = max(end, place + 2)
            self.slides[place].notes = notes_of(
                self.blocks[start if place > places[0] else 0 : end]
            )

    def kind(self, place: int) -> Kind | None:
        return self.blocks[place].kind if 0 <= place < len(self.blocks) else None

    def paragraph(self, place: int) -> list[str]:
        return sentences(self.blocks[place].text) if self.kind(place) is Kind.PARAGRAPH else []

    def place_before(self, place: int) -> int:
        """One block back, passing over asides and cells that show nothing."""
        place -= 1
        while self.kind(place) in (Kind.CODE, Kind.ASIDE):
            place -= 1
        return place

    def lead(self, place: int, *, about_result: bool = False) -> list[str]:
        """The sentences that introduce a block."""
        place = self.place_before(place)
        if self.kind(place) is Kind.QUESTION:
            asked = sentences(self.blocks[place].text)
            return with_context(asked, [i for i, one in enumerate(asked) if "?" in one], 20)
        before = self.paragraph(place)
        if before and before[0][0].islower() and before[0] in self.quoted:
            before = before[1:]  # the end of a formula's sentence
        # A closing remark on the code says little about its result.
        plain = [i for i, one in enumerate(before) if is_plain(one)]
        last = (plain if about_result and plain else list(range(len(before))))[-1:]
        return with_context(before, last, least_words=12)

    def formula_lead(self, place: int) -> list[str]:
        """The sentence that runs into a formula, and those before it that name its symbols."""
        before = self.paragraph(place - 1)
        if self.kind(place) is not Kind.FORMULA or not before:
            return []
        formula = self.blocks[place].text
        naming = [
            i
            for i, one in enumerate(before)
            if any(math in formula and re.search("[A-Za-z]", math) for math in inline_math(one))
        ]
        start = min(naming, default=len(before) - 1)
        return with_context(before, range(start, len(before)), least_words=22)

    def exhibit_for(self, place: int) -> str:
        """The figure or output that a block of prose reads, or else leads up to."""
        is_list = self.kind(place) is Kind.LIST
        if self.kind(place + 1) is Kind.FIGURE and place - 1 not in self.shown:
            return self.blocks[place + 1].html
        while self.kind(place - 1) in (Kind.PARAGRAPH, Kind.LIST):
            place -= 1
        block = self.shown.get(place - 1)
        if block and block.kind is Kind.PRINTOUT and not is_list:
            return ""
        return block.html if block and exhibits.fits_beside(block) else ""

    def quote(self, chosen: list[str], role: str = "") -> str:
        self.quoted.update(chosen)
        text = inline_html(RUN_A_CELL.sub("", " ".join(chosen)))
        return f'<p class="{role}">{text}</p>' if chosen else ""

    def add(self, place: int, slide: Slide) -> None:
        """The section's heading goes above the slide's title, or stands in for it."""
        slide.title = slide.title or self.heading
        slide.topic = self.heading if slide.title.lower() != self.heading.lower() else ""
        self.slides[place] = slide

    def figure(self, place: int) -> None:
        block = self.shown[place] = self.blocks[place]
        self.add(place, Slide("figure", block.text, block.html))

    def opening_words(self) -> None:
        """Say what a section is about, if it would otherwise open with a result or a question."""
        chosen = opening(list(takewhile(is_plain, self.paragraph(0))), MOST_WORDS)
        if n_words(chosen) >= LEAST_WORDS and not self.quoted.intersection(chosen):
            self.add(0, Slide("definition", "", self.quote(chosen)))

    def statement(self, place: int) -> None:
        """Sentences with a bold term, pencil work or an italic head, if no other slide has them."""
        taken = {*self.quoted, *self.formula_lead(place + 1)}
        paragraph = self.paragraph(place)
        fresh = {i: one for i, one in enumerate(paragraph) if one not in taken}
        defining = [i for i, one in fresh.items() if terms(one)]
        sums = [i for i, one in fresh.items() if has_arithmetic(one)]
        head = RUN_IN_HEAD.match(self.blocks[place].text)
        if defining:
            chosen = with_context(paragraph, defining, least_words=18)
            # The meaning of a bare name follows it.
            room = 40 if points_back(chosen[0]) else 22
            for after in takewhile(is_plain, paragraph[defining[-1] + 1 :]):
                if n_words(chosen) >= room or after in taken:
                    break
                chosen.append(after)
        elif sums and len(fresh) == len(paragraph):
            chosen = with_context(paragraph, range(sums[0], sums[-1] + 1), least_words=MOST_WORDS)
        elif head and len(fresh) == len(paragraph) > 1:
            chosen = opening(paragraph[1:], MOST_WORDS)
        else:
            return
        layout = "definition" if defining else "sum"
        title = term_title(chosen) or (head[1] if head else "")
        chosen = [one for one in chosen if not RUN_IN_HEAD.fullmatch(one)]
        beside = self.exhibit_for(place)
        if not (defining or beside) and self.kind(place - 1) is Kind.PRINTOUT:
            chosen = self.lead(place - 1, about_result=True) + chosen  # what the sum is for
        only_names_figure = n_words(chosen) < 6 and self.kind(place + 1) is Kind.FIGURE
        if not only_names_figure:
            self.add(place, Slide(layout, title, self.quote(chosen), beside=beside))

    def formula(self, place: int) -> None:
        """A formula, with its introduction. A short next step joins the same slide."""
        lead, next_lead = self.formula_lead(place), self.formula_lead(place + 2)
        following = [one for one in self.paragraph(place + 1)[:2] if one not in next_lead]
        after = [one for one in following if terms(one)]
        if following and (following[0][0].islower() or "$" in following[0]):
            after = following if after[-1:] == following[-1:] else following[:1]
        body = self.quote(lead) + self.blocks[place].html + self.quote(after)
        title = term_title(lead + after) or self.subject(lead, self.blocks[place].text)
        if self.kind(place - 1 - bool(lead)) is Kind.FORMULA and n_words(lead) <= 14:
            last_place, last = list(self.slides.items())[-1]
            if last.layout == "formula" and (not lead or n_words([last.body]) < 45):
                self.add(last_place, Slide("formula", title or last.title, last.body + body))
                return
        self.add(place, Slide("formula", title, body))

    def subject(self, lead: list[str], formula: str) -> str:
        """What a formula gives: the words on its left, or the term that its lead ends on."""
        named = re.findall(r"^\\text\{([^}]*)\} =", formula)
        named += [term for term in self.topics if " ".join(lead).endswith(f" {term} is")]
        return term_title([f"**{max(named, key=len)}**"]) if named else ""

    def steps(self, place: int) -> None:
        block, beside = self.blocks[place], self.exhibit_for(place)
        if self.kind(place - 1) in EXHIBITS and place - 1 not in self.shown:
            return  # it reads an output that has no slide
        items, html = block.items, block.html
        if n_words(items) > LIST_WORDS:
            items = [gist(item, LIST_WORDS // len(items)) for item in items]
            html = bullets(items, "ol" if html.startswith("<ol") else "ul")
        lead = self.lead(place)
        title = as_title(lead[-1], most_words=14) if lead else ""
        body = ("" if title else self.quote(lead, "lead")) + html
        self.add(
            place, Slide("list", title, body, beside=beside if n_words(items) <= LIST_WORDS else "")
        )

    def question(self, place: int) -> None:
        block = self.blocks[place]
        group = escape(f"{self.heading} {place}")  # options that share a name open one at a time
        options = block.html.replace("<details>", f'<details name="{group}">')
        needed = exhibits.needed_by(block.text, list(self.shown.values()))
        beside = "".join(one.html for one in needed if exhibits.fits_beside(one))
        body = self.quote([block.text]) + options
        self.add(place, Slide("question", "Quick question", body, beside=beside))

    def code(self, place: int) -> None:
        """A function that the lesson teaches, or a recipe whose result is not shown next."""
        code, lead = self.blocks[place].code, self.lead(place)
        if functions := listings.taught_functions(code, self.topics):
            names = ", ".join(f"`{name}`" for name in functions)
            body = listings.listing("\n\n".join(functions.values()))
            self.add(place, Slide("code", f"In code: {names}", body))
        elif lead and listings.is_recipe(code) and self.kind(place + 1) not in EXHIBITS:
            self.add(place, Slide("code", "", self.quote(lead, "lead") + listings.listing(code)))

    def result(self, place: int) -> None:
        """An output, under the sentence that reads it and the one that sets it up."""
        block = self.blocks[place]
        size = listings.n_lines(block.text)
        lead, finding = self.lead(place, about_result=True), self.finding(place)
        title = next(filter(None, map(as_title, finding)), "")
        if block.kind is Kind.PRINTOUT:
            if listings.taught_functions(block.code, self.topics):
                return self.code(place)
            answers_question = self.kind(place - 1) is Kind.QUESTION
            is_drawn = self.kind(place + 1) is Kind.FIGURE
            speaks = lead and (title or size >= 3 or answers_question)
            if is_drawn or not speaks or self.only_checks(place):
                return None
        if size > listings.MOST_LINES or not (lead or finding or self.paragraph(place + 1)):
            return None
        if size > SHORT_LINES:
            lead = [one for one in lead[-1:] if not (title and points_back(one))]
            finding = [one for one in finding if title and as_title(one) == title]
        if title and not all(map(is_plain, lead)) and self.kind(place - 1) is not Kind.QUESTION:
            lead = []  # the title says more than a remark on the code does
        intro = self.quote([one for one in lead if one not in self.quoted], "lead")
        before = self.place_before(place)
        statement = self.slides.get(before) if self.paragraph(before) else None
        if statement and lead and not intro and (size <= SHORT_LINES or not statement.beside):
            del self.slides[before]  # its words lead up to this output, so they share a slide
            intro = statement.body
            if statement.topic or not title:
                title, finding = statement.title, finding[:1] if size <= 4 else []
        is_short = size + listings.n_lines(block.code) <= SHORT_LINES
        code = listings.listing(block.code) if is_short and listings.is_recipe(block.code) else ""
        titled = [i for i, one in enumerate(finding) if title and as_title(one) == title]
        rest = finding[titled[0] + 1 :] if titled else finding
        body = intro + code + block.html + self.quote(rest)
        self.quoted.update(finding)
        self.shown[place] = block
        return self.add(place, Slide("result", title, body))

    def finding(self, place: int) -> list[str]:
        """The opening of the paragraph that reads an output, less what later slides will quote."""
        later = self.formula_lead(place + 2)
        finding = []
        for one in opening(self.paragraph(place + 1), FINDING_WORDS):
            if one in later or terms(one):
                break
            finding.append(one)
        output = self.blocks[place].text
        while finding and not exhibits.quoted_numbers(finding[-1], output):
            finding.pop()
        return finding

    def only_checks(self, place: int) -> bool:
        """Is a printout unlabelled, or mostly numbers that the pencil work has just given?"""
        text = self.blocks[place].text
        earlier = self.blocks[max(place - 3, 0) : place]
        pencil = " ".join(block.text for block in earlier if block.kind not in EXHIBITS)
        share = len(exhibits.quoted_numbers(pencil, text)) / max(len(exhibits.numbers(text)), 1)
        return share > 0.6 or not re.search("[a-z]{3}", text)
