"""Fit a lesson's figure for a slide, where its title is set as the slide's own."""

import ast
import base64
import io
import json

import numpy as np
from bs4 import BeautifulSoup
from PIL import Image

BLANK_BAND = 15  # rows of pixels: more than lie between two lines of a title
MARGIN = 8


def typed_title(source: str) -> str:
    """The title that a cell gives to `show` or `slider`, or "" if the cell computes it."""
    match ast.parse(source).body[-1]:
        case ast.Expr(value=ast.Call(keywords=keywords)):
            for keyword in keywords:
                if keyword.arg == "title" and isinstance(keyword.value, ast.Constant):
                    return str(keyword.value.value)
    return ""


def decoded(data_url: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2])))


def gaps(image: Image.Image) -> list[int]:
    """The rows of pixels at which ink starts again below a blank band."""
    inked_rows = np.flatnonzero(np.ptp(np.asarray(image.convert("L")), axis=1) > 16)
    return inked_rows[1:][np.diff(inked_rows) > BLANK_BAND].tolist()


def without_title(image: Image.Image) -> Image.Image:
    top = min(gaps(image), default=MARGIN) - MARGIN
    return image.crop((0, top, image.width, image.height))


def in_two_columns(image: Image.Image) -> Image.Image:
    """A tall stack of panels suits a phone. On a slide, its lower half goes beside its upper."""
    middles = [row for row in gaps(image) if abs(row / image.height - 0.5) < 0.06]
    if image.height < 1.4 * image.width or not middles:
        return image
    cut = min(middles, key=lambda row: abs(row - image.height / 2)) - MARGIN
    both = Image.new("RGB", (2 * image.width, max(cut, image.height - cut)), "white")
    both.paste(image.crop((0, 0, image.width, cut)))
    both.paste(image.crop((0, cut, image.width, image.height)), (image.width, 0))
    return both


def for_slide(data_url: str) -> str:
    file = io.BytesIO()
    in_two_columns(without_title(decoded(data_url))).save(file, "png", compress_level=3)
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def slide_figure(html: str, *, crop_title: bool) -> str:
    """The picture, its slider and its caption, without the notebook's layout."""
    page = BeautifulSoup(html, "html.parser")
    for enlarge in page.select(".enlarge"):
        enlarge.decompose()
    for element in page.select("[style]"):
        del element["style"]
    if crop_title:
        for image in page.select("img"):
            image["src"] = for_slide(str(image["src"]))
        for slider in page.select("[data-frames]"):
            frames = json.loads(str(slider["data-frames"]))
            slider["data-frames"] = json.dumps([(for_slide(url), text) for url, text in frames])
    width, height = decoded(str(page.select("img")[0]["src"])).size
    page.select("figure")[0]["class"] = "upright" if width < 1.7 * height else "wide"
    return str(page)
