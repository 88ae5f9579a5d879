"""Write a deck for each lesson: `python -m tools.teaching.slides [LESSONS] [OUTPUT]`."""

from argparse import ArgumentParser
from pathlib import Path

from tools.lessons import NOTEBOOKS
from tools.teaching.slides.pages import write_decks

parser = ArgumentParser(prog="python -m tools.teaching.slides", description=__doc__)
parser.add_argument("lessons", nargs="?", type=Path, default=NOTEBOOKS)
parser.add_argument("output", nargs="?", type=Path, default=Path("class", "slides"))
arguments = parser.parse_args()
try:
    print(f"Open {write_decks(arguments.lessons, arguments.output)}")
except ValueError as error:
    parser.exit(1, f"{error}\n")
