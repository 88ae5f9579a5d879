"""The book, opened from disk in a real browser."""

import inspect
import os
import re
import shutil
import subprocess
from functools import cache
from itertools import takewhile
from operator import attrgetter
from pathlib import Path
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import treelab as tl
from tools.build_site import build, gather, publish
from tools.learner import learner_copy

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")  # myst's, of Sphinx

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
A4_TEXT = {"width": 672, "height": 1000}  # what the margins leave of the sheet
SOURCES = [*sorted(Path("notebooks").glob("*.ipynb")), *sorted(Path("docs").glob("*.md"))]
PAGES = ["index.html", "reference.html", "search.html"]
PAGES += [source.with_suffix(".html").as_posix() for source in SOURCES]

# The start of each element that holds more than its width shows.
CUT_OFF = """selector => [...document.querySelectorAll(selector)]
    .filter(e => e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).overflowX != 'visible'
        || e.getBoundingClientRect().right > innerWidth + 1)
    .filter(e => !e.closest('mjx-assistive-mml'))
    .map(e => (e.alt || e.innerText || e.textContent).trim().slice(0, 80))"""
BLOCKS = "article :is(div, pre, table, img, mjx-container > svg)"
UNFOLD = "open => document.querySelectorAll('article details').forEach(fold => fold.open = open)"


def lesson(number):
    return next(page for page in PAGES if page.startswith(f"notebooks/{number:02}_"))


def require(found, what):
    if not found and not os.environ.get("CI"):
        pytest.skip(f"{what} is not on the PATH")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pages, folder = map(tmp_path_factory.mktemp, ["pages", "site"])
    gather(pages)
    assert build(pages, folder) == 0
    return folder


@pytest.fixture(scope="module")
def tab():
    """One tab for all the tests, with the network off, and a list of what has gone wrong in it."""
    require(BROWSER, "chromium or google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
        page, problems = browser.new_page(offline=True, reduced_motion="reduce"), []
        page.on("requestfailed", lambda request: problems.append(request.url))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        yield page, problems


@pytest.fixture
def visit(site, tab):
    """Open a page. Any outside request or console error fails the test."""
    page, problems = tab
    problems.clear()
    page.set_viewport_size(LAPTOP)
    page.emulate_media(media="null", color_scheme="light")

    def open_page(name):
        if page.url != (url := f"{site.as_uri()}/{name}"):  # loading is most of the time taken
            page.goto(url)
        else:
            page.evaluate(UNFOLD, False)
        page.evaluate("async () => { await window.MathJax?.startup.promise }")
        return page

    yield open_page
    assert problems == []


@cache
def anchors(file):
    return set(re.findall(r' id="([^"]*)"', file.read_text("utf-8")))


def test_these_are_all_the_pages(site):
    built = {page.relative_to(site).as_posix() for page in site.rglob("*.html")}
    assert {page for page in built if not page.startswith("_static/")} == set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole_on_a_laptop_on_a_phone_and_on_paper(visit, name):
    page = visit(name)
    assert page.locator(".math:not(:has(svg)), [data-mjx-error]").count() == 0
    assert "$" not in "".join(page.locator("article p:not(:has(code))").all_text_contents())
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")
    for link in map(urlparse, set(page.evaluate("[...document.links].map(link => link.href)"))):
        if link.scheme == "file":
            assert (target := Path(url2pathname(link.path))).is_file(), link
            assert not link.fragment or unquote(link.fragment) in anchors(target), link

    page.evaluate(UNFOLD, True)
    assert page.evaluate(CUT_OFF, BLOCKS) == []

    page.set_viewport_size(PHONE)  # code and tables may scroll here, each in its own box
    assert page.evaluate(CUT_OFF, "body, figure div, article img, div.math, div.math svg") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    page.set_viewport_size(A4_TEXT)
    page.emulate_media(media="print")
    assert page.evaluate(CUT_OFF, BLOCKS) == []


def test_on_a_phone_a_slider_moves_a_figure_in_view_which_can_be_enlarged(visit):
    page = visit(lesson(2))
    page.set_viewport_size(PHONE)
    figure = page.locator("figure:has([type=range])").first
    control, image, seen = figure.get_by_role("slider"), figure.locator("img"), set()
    figure.scroll_into_view_if_needed()
    for move in (
        control.focus,
        lambda: control.press("ArrowRight"),
        lambda: control.click(position={"x": 2, "y": 8}),
    ):
        move()
        expect(image).to_be_in_viewport(ratio=0.99)
        seen.add((image.get_attribute("src"), figure.locator("output").inner_text()))
    assert len({picture for picture, _ in seen}) == len({label for _, label in seen}) == 3

    figure.get_by_label("Enlarge").check()
    assert image.bounding_box()["width"] >= int(image.get_attribute("width")) > PHONE["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    figure.get_by_label("Enlarge").uncheck()
    assert image.bounding_box()["width"] < PHONE["width"]


def test_answers_unfold_one_at_a_time_and_the_learners_notebook_downloads(visit):
    page = visit(lesson(2))
    are_shown = "answers => answers.map(answer => answer.checkVisibility())"
    for cell, answer in [
        (".quick-question", "summary + p"),
        (".model-answer", "summary + p"),
        (".tag_hide-cell", ".cell_output pre"),
    ]:
        answers = page.locator(f"{cell} {answer}")
        assert not any(answers.evaluate_all(are_shown))
        page.locator(f"{cell} summary").first.click()
        first, *others = answers.evaluate_all(are_shown)
        assert first and not any(others)

    with page.expect_download() as download:
        page.locator(".btn-download").click()
    original = Path(lesson(2)).with_suffix(".ipynb")
    assert download.value.suggested_filename == original.name
    assert nbformat.read(download.value.path(), 4) == learner_copy(nbformat.read(original, 4))


def letters(text):
    """Lines break elsewhere on paper, so spaces and hyphens do not count."""
    return re.sub(r"[^A-Za-z0-9]", "", text)


def test_even_in_dark_mode_a_lesson_prints_whole_and_legible_with_answers_last(visit, tmp_path):
    require(shutil.which("pdftotext"), "Poppler's pdftotext")
    page, pdf = visit(lesson(2)), tmp_path / "lesson.pdf"
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.locator(".btn-print").hover()
    expect(page.get_by_role("tooltip", name="Print this page")).to_be_visible()
    page.pdf(path=pdf, format="A4")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.locator(".answers").count() == 0

    printed = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")
    assert not re.search("Show the|Enlarge", printed)
    teaching, answers = map(letters, re.split(r"(?m)^\s*Answers$", printed))
    pieces = page.evaluate("""() => {
        const unprinted = '.math, .enlarge, .your-answer, style, .tag_hide-input details, '
            + '.hide > summary, .treelab > summary, .model-answer summary';
        const answers = '.tag_hide-cell, .model-answer, .quick-question summary ~ *';
        const texts = document.createTreeWalker(document.querySelector('article'), 4), pieces = [];
        while (texts.nextNode()) {
            const {data, parentElement: holder} = texts.currentNode;
            if (!holder.closest(unprinted)) pieces.push([data, !!holder.closest(answers)]);
        }
        return pieces;
    }""")
    for is_answer, part in [(False, teaching), (True, answers)]:
        texts = [text for text, kind in pieces if kind == is_answer]
        assert texts
        assert [text for text in texts if letters(text) not in part] == []
    assert "Solutiontoexercise" not in teaching and "Lookfor" not in teaching

    boxes = subprocess.check_output(["pdftotext", "-bbox", "-l", "1", pdf, "-"], encoding="utf-8")
    tops_and_bottoms = np.array(re.findall(r'yMin="(.*?)".*yMax="(.*?)"', boxes), dtype=float)
    assert np.median(np.diff(tops_and_bottoms)) > 10  # points: nothing has shrunk the page

    subprocess.run(["pdftoppm", "-gray", "-singlefile", pdf, tmp_path / "sheet"], check=True)
    shades = np.asarray(Image.open(tmp_path / "sheet.pgm"))
    assert np.median(shades) == 255
    assert np.median(shades[shades < 200]) < 100


@pytest.mark.parametrize(
    ("query", "name", "heading"),
    [
        ("one-standard-error", lesson(4), "1-SE rule"),
        ("surrogate", lesson(5), "Missing values"),
        ("tl.cp_table", "reference.html", "cp_table"),
    ],
)
def test_search_lands_on_the_explanation(visit, query, name, heading):
    page = visit(f"search.html?q={query}")
    first = page.locator("ul.search li").first
    expect(first.locator(".highlighted").first).to_be_visible()
    assert len(first.locator("> span").inner_text().split()) > 20  # an excerpt
    first.locator("a").click()
    page.wait_for_url(f"**/{name}#*")
    title = page.locator("dt:target, :target > :is(h2, h3)")
    expect(title).to_contain_text(heading)
    expect(title).to_be_in_viewport()
    expect(page.locator("article .highlighted").first).to_be_attached()


@pytest.mark.parametrize(("query", "term"), [("1-SE", "1-SE rule"), ("cp table", "cp table")])
def test_search_finds_the_glossarys_entry(visit, query, term):
    page = visit(f"search.html?q={query}")
    expect(page.locator("p.search-summary")).to_contain_text("Search finished")
    assert f"Glossary > {term}" in page.locator("ul.search a").all_inner_texts()[:3]


def test_each_glossary_entry_links_to_a_section_that_uses_its_term(site):
    read = cache(lambda file: BeautifulSoup((site / "docs" / file).read_bytes(), "html.parser"))
    meanings = read("glossary.html").select("dl.glossary > dd")
    assert len(meanings) == Path("docs/glossary.md").read_text("utf-8").count("\n- ")
    for meaning in meanings:
        terms = takewhile(lambda tag: tag.name == "dt", meaning.find_previous_siblings())
        beginnings = [letters(term.get_text()).lower()[:6] for term in terms]
        file, anchor = meaning.select("a")[-1]["href"].split("#")
        section = letters(read(file).find(id=anchor).get_text()).lower()
        assert any(beginning in section for beginning in beginnings), (beginnings, anchor)


def test_the_reference_gives_each_name_its_arguments_an_example_and_a_lesson(site):
    page = BeautifulSoup((site / "reference.html").read_bytes(), "html.parser")
    names = []
    for entry in reversed(page.select("dl.py")):  # members first, cut out of their class
        entry.extract()
        names.append(name := entry.dt["id"].removeprefix("treelab."))
        if callable(thing := attrgetter(name)(tl)):
            arguments = set(inspect.signature(thing).parameters) - {"self"}
            if name == "ClassificationTree":
                arguments -= set(inspect.signature(tl.RegressionTree).parameters)
            assert {tag.get_text() for tag in entry.select(".field-list strong")} == arguments, name
            assert entry.select(".doctest") and entry.select("a[href^='notebooks/']"), name
    assert {*tl.__all__, "RegressionTree.fit"} <= set(names)


def test_a_dead_section_link_fails_the_build(tmp_path, capsys):
    pages, book = tmp_path / "pages", tmp_path / "book"
    pages.mkdir()
    (pages / "index.md").write_text("# Front\n\n[See](old.md#Why-not?)\n\n```{toctree}\nold\n```")
    (pages / "old.md").write_text("# Old\n\n## Why?")
    assert build(pages, book) != 0
    assert "Why-not?" in capsys.readouterr().err
    assert not book.exists()


def test_a_deleted_page_leaves_the_book_and_other_files_stay(tmp_path):
    book = tmp_path / "book"
    for names in (["index.html", "old.html"], ["index.html"]):
        (built := tmp_path / str(len(names))).mkdir()
        for name in names:
            (built / name).touch()
        publish(built, book)
        (book / "my-notes.html").touch()
    assert {page.name for page in book.glob("*.html")} == {"index.html", "my-notes.html"}
