"""The book, opened from disk in a real browser."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect, sync_playwright

from tools.build import lessons

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
LESSONS = [f"notebooks/{script.stem}.html" for script in lessons()]
PAGES = ["index.html", "reference.html", "search.html", *LESSONS]
PAGES += [page.with_suffix(".html").as_posix() for page in sorted(Path("docs").glob("*.md"))]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "tools.build_site", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def browser():
    if not BROWSER and not os.environ.get("CI"):
        pytest.skip("neither chromium nor google-chrome is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


@pytest.fixture
def visit(site, browser):
    """Open a page with the network off. Any outside request or console error fails the test."""
    context, problems = browser.new_context(offline=True), []
    page = context.new_page()
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "data:")) or problems.append(request.url),
    )
    page.on("requestfailed", lambda request: problems.append(request.url))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield lambda name: page.goto(f"{site.as_uri()}/{name}") and page
    context.close()
    assert problems == []


def test_these_are_all_the_pages(site):
    built = {
        page.relative_to(site).as_posix()
        for page in site.rglob("*.html")
        if "_static" not in page.parts
    }
    assert built == set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole(visit, name):
    page = visit(name)
    expect(page.locator(".math mjx-container")).to_have_count(page.locator(".math").count())
    expect(page.locator("mjx-merror")).to_have_count(0)
    assert "$" not in "".join(page.locator("article p:not(:has(code))").all_inner_texts())
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")
    for link in map(urlparse, set(page.evaluate("[...document.links].map(link => link.href)"))):
        if link.scheme == "file":
            target = Path(url2pathname(link.path))
            assert target.is_file(), link
            assert not link.fragment or f'id="{unquote(link.fragment)}"' in target.read_text(
                "utf-8"
            ), link
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("lesson", [2, 3, 5, 7])
def test_a_slider_moves_by_keyboard_and_mouse(visit, lesson):
    figure = visit(LESSONS[lesson - 1]).locator("figure:has(input)")
    control, seen = figure.locator("input"), set()
    for move in (
        control.focus,
        lambda: control.press("ArrowRight"),
        lambda: control.click(position={"x": 2, "y": 8}),
    ):
        move()
        seen.add((
            figure.locator("img").get_attribute("src"),
            figure.locator("output").inner_text(),
        ))
    assert len({picture for picture, _ in seen}) == len({label for _, label in seen}) == 3


@pytest.mark.parametrize("name", LESSONS[:9])
def test_solutions_unfold_and_the_notebook_downloads(visit, name):
    page = visit(name)
    solutions = page.locator(".tag_hide-cell").all()
    assert len(solutions) >= 3
    for solution in solutions:
        verdict = solution.get_by_text(": right.")
        expect(verdict).to_be_hidden()
        solution.get_by_text("Show the solution").click()
        expect(solution.get_by_text("# Solution to exercise")).to_be_visible()
        assert verdict.evaluate("element => element.checkVisibility()")
    download = urlparse(page.locator("a[href$='.ipynb']").evaluate("link => link.href"))
    assert (
        Path(url2pathname(download.path)).read_bytes()
        == Path(name).with_suffix(".ipynb").read_bytes()
    )


def test_search(visit):
    expect(visit("search.html?q=surrogate").locator("ul.search")).to_contain_text(
        "Pruning and reading a classifier"
    )
