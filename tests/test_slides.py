"""The lecture slides: the rules on a small lesson, and the real decks in a browser, from disk."""

import os
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

from tools.teaching.slides.blocks import sections
from tools.teaching.slides.outline import slides_of
from tools.teaching.slides.pages import write_decks
from tools.teaching.slides.prose import MARKDOWN, sentences

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LESSONS = sorted(Path("notebooks").glob("[0-9][0-9]_*.ipynb"))

# Lays out every slide at once, and lists those with anything out of bounds, option by option.
FAULTS = """() => {
    const faults = new Set();
    for (const [number, slide] of Reveal.getSlides().entries()) {
        slide.style.display = 'block';
        const page = slide.querySelector('.page'), title = page.querySelector('h2').textContent;
        const report = fault => faults.add(`slide ${number + 1} (${title}): ${fault}`);
        const isInside = (inner, outer) => {
            const a = inner.getBoundingClientRect(), b = outer.getBoundingClientRect();
            return !a.width || a.left >= b.left - 2 && a.right <= b.right + 2
                && a.top >= b.top - 6 && a.bottom <= b.bottom + 6;
        };
        const parts = 'h2, p, li, pre, table, details, img, label, figcaption, mjx-container > svg';
        for (const option of [null, ...page.querySelectorAll('details')]) {
            if (option) option.open = true;
            for (const box of page.children) {
                const spills = [...box.querySelectorAll(parts)].some(part => part.checkVisibility()
                    && (!isInside(part, box) || part.scrollWidth > box.clientWidth + 2));
                if (spills || !isInside(box, page)) report('overflows');
            }
        }
        if ([...page.querySelectorAll('img')].some(i => i.clientHeight < 200))
            report('tiny figure');
        if (slide.querySelector('[data-mjx-error]') || /\\\\[(\\[]/.test(page.textContent))
            report('broken formula');
    }
    return [...faults];
}"""


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text().split())


def deck(*cells):
    opening = new_markdown_cell("# Lesson 1. Stumps\n\nWhy?\n\nBy the end you can:\n\n- split.")
    return slides_of(sections(new_notebook(cells=[opening, *cells])))


def test_a_sentence_does_not_end_inside_code_or_a_formula():
    expected = ['So "is it `a. b`?" is $1. 5$, e.g. here.', "treelab agrees."]
    assert sentences(" ".join([*expected, "(An aside. It goes.)"])) == expected


def test_a_lesson_needs_no_slide_markup():
    text = (
        "## Mixing\n\nChat. More chat.\n\nDraw twice. This chance is the **impurity**.\n\n"
        "Let $p$ be a share. Then\n\n$$ G = 2p(1 - p) , $$\n\nwhere $G$ is Gini's. Chat again.\n\n"
        "## Summary\n\n- Mix less."
    )
    slides = deck(new_markdown_cell(text))
    assert [(slide.title, words(slide.body)) for slide in slides] == [
        ("Stumps", "Why?"),
        ("By the end you can", "split."),
        ("Impurity", "Draw twice. This chance is the impurity."),
        ("Mixing", r"Let \(p\) be a share. Then \[G = 2p(1 - p) ,\] where \(G\) is Gini's."),
        ("Summary", "Mix less."),
    ]
    assert "More chat." in slides[2].notes
    assert "Chat again." in slides[3].notes


def test_an_answer_reaches_neither_a_slide_nor_its_notes():
    slides = deck(
        new_markdown_cell("## Exercises\n\n### Exercise 1.1 ★ Split\n\nA **secret** hint."),
        new_markdown_cell("## More\n\nProse."),
        new_markdown_cell("The **secret** answer.", metadata={"tags": ["model-answer"]}),
        new_code_cell("def more(): secret", execution_count=1, metadata={"tags": ["hide-cell"]}),
    )
    assert "1.1 ★ Split" in repr(slides)
    assert "secret" not in repr(slides)


def test_a_folder_without_executed_lessons_is_refused(tmp_path):
    with pytest.raises(ValueError, match="holds no lesson"):
        write_decks(tmp_path, tmp_path / "slides")
    nbformat.write(new_notebook(cells=[new_code_cell("1")]), tmp_path / "01_new.ipynb")
    with pytest.raises(ValueError, match=r"01_new.*not been executed"):
        write_decks(tmp_path, tmp_path / "slides")
    assert not (tmp_path / "slides").exists()


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    folder = write_decks(Path("notebooks"), tmp_path_factory.mktemp("slides")).parent
    return {lesson: folder / f"{lesson.stem}.html" for lesson in LESSONS}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_deck_has_its_lessons_figures_questions_and_prose_but_no_answers(decks, lesson):
    html = decks[lesson].read_text("utf-8")
    page = BeautifulSoup(html, "html.parser")
    notes = " ".join(" ".join(aside.get_text().split()) for aside in page.select(".notes"))
    is_exercise, n_figures, n_questions = False, 0, 0
    for cell in nbformat.read(lesson, as_version=4).cells:
        tags = cell.metadata.get("tags", [])
        n_questions += "quick-question" in tags
        if cell.cell_type == "code" and not is_exercise and "template" not in tags:
            n_figures += sum("image/png" in output.get("data", {}) for output in cell.outputs)
        for text in cell.source.split("\n\n") if cell.cell_type == "markdown" and not tags else []:
            if text.startswith("#"):
                is_exercise = bool(re.match(r"#+ Exercise \d", text))
            elif text[:1].isalpha() and not is_exercise:
                assert words(MARKDOWN.render(text)) in notes
    assert len(page.select(".figure > .body img")) == n_figures
    assert len(page.select(".question")) == n_questions
    assert not re.search(r"Solution to|Model answer|Look for:", html)


@pytest.fixture(scope="module")
def browser():
    if not BROWSER and not os.environ.get("CI"):
        pytest.skip("chromium or google-chrome is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


@pytest.fixture
def present(browser):
    """Open a deck with the network off. An outside request or an error fails the test."""
    context, problems = browser.new_context(offline=True), []
    context.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
    context.on("console", lambda line: line.type == "error" and problems.append(line.text))
    context.on("weberror", lambda error: problems.append(str(error.error)))
    page = context.new_page()

    def open_deck(path):
        page.goto(path.as_uri())
        page.evaluate("async () => { await MathJax.startup.promise }")
        return page

    yield open_deck
    context.close()
    assert problems == []


def turn_to(page, selector):
    page.evaluate(
        "s => Reveal.slide(Reveal.getSlides().findIndex(slide => slide.querySelector(s)))", selector
    )
    return page.evaluate("Reveal.getIndices().h")


def test_no_slide_overflows(decks, present):
    faults = {path.name: present(path).evaluate(FAULTS) for path in decks.values()}
    assert {name: found for name, found in faults.items() if found} == {}


def test_sliders_questions_and_notes_work(decks, present):
    page = present(
        next(path for path in decks.values() if "data-frames" in path.read_text("utf-8"))
    )

    number = turn_to(page, "input[type=range]")
    slider, image = page.locator(".present input"), page.locator("section.present img")
    slider.press("Home")
    first = image.get_attribute("src")
    slider.press("ArrowRight")
    assert image.get_attribute("src") != first
    assert page.evaluate("Reveal.getIndices().h") == number
    page.keyboard.press("PageDown")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("Reveal.getIndices().h") == number + 2

    turn_to(page, ".question")
    explanations = page.locator("section.present .page details p:visible")
    expect(explanations).to_have_count(0)
    for option in page.locator("section.present .page summary").all():
        option.click()
        expect(explanations).to_have_text([re.compile(r"^(Yes|No)\.")])

    turn_to(page, ".notes mjx-container")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes .value")
    expect(notes).to_have_text(
        page.locator("section.present .notes").text_content(), timeout=30_000
    )
    expect(notes.locator("svg").first).to_be_visible()
