"""The signs of a misread file. Text that shows none of them is fitted as typed, in silence.

A column is refused only where no tree on it could be right. What may be a slip, and may as well
be meant, gets a warning.
"""

import html
import re
import unicodedata
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pandas as pd

from treelab.table.columns import is_iso_date
from treelab.table.messages import some, warn

HANDFUL = 10  # this many levels may be true categories, even if they look like numbers
MISSING_WORDS = {"n/a", "n.a.", "n.d.", "na", "nd", "nan", "null", "missing", "no data", "<na>"}
DECLARE = 'If the levels are meant as they stand, say so with .astype("category").'


class Doubt(NamedTuple):
    message: str
    refuses: bool = False


def report(doubts: Iterable[Doubt]) -> None:
    """One error that lists every refusal; failing that, one warning that lists the rest."""
    doubts = list(doubts)
    if refusals := [doubt.message for doubt in doubts if doubt.refuses]:
        raise ValueError("\n".join(refusals))
    if doubts:
        warn("\n".join(doubt.message for doubt in doubts))


def doubts_about_text(subject: str, texts: list[str], n_cells: int) -> Iterator[Doubt]:
    """`texts` are the distinct values of a column that has `n_cells` values in all."""
    with_digits = [text for text in texts if re.search(r"\d", text)]
    are_codes = are_digit_codes(texts)
    if are_dates(with_digits) and len(with_digits) > len(texts) / 2:
        odd = [text for text in texts if not re.search(r"\d", text)]
        shown = some([*odd[:2], *sorted(with_digits, key=is_iso_date)])
        advice = "Convert it with pd.to_datetime, and give its format=."
        yield Doubt(f"{subject} holds dates or times as text: {shown}. {advice} {DECLARE}", True)
    elif not are_codes and (numbers := misread_numbers(with_digits, len(texts))):
        yield Doubt(f"{subject} holds {numbers_as_text(texts, numbers)} {DECLARE}", True)
    elif n_cells >= 50 and nearly_all_differ(len(texts), n_cells):
        advice = "A tree would memorise them: drop the column, or convert it to numbers or dates."
        count = f"{len(texts):,} different texts in {n_cells:,} rows"
        yield Doubt(f"{subject} has {count}, such as {some(texts)}. {advice} {DECLARE}", True)
    elif slips := list(possible_slips(texts, n_cells)):
        yield Doubt(f"{subject} {' It also '.join(slips)} {DECLARE}")


def possible_slips(texts: list[str], n_cells: int) -> Iterator[str]:
    if len(texts) > max(100, n_cells / 2):
        yield f"has {len(texts):,} levels in {n_cells:,} rows, which a tree may just memorise."
    elif are_digit_codes(texts) and len(texts) > HANDFUL:
        yield f"holds digits as text: {some(texts)}. If they are quantities, use pd.to_numeric."
    if markers := [text for text in texts if is_marker(text, texts)]:
        yield (
            f"holds {some(markers)}, which the tree takes for a level like any other. If it "
            f"means a missing value, read the file with na_values={markers[:4]}."
        )
    spellings = defaultdict(list)
    for text in texts:
        spellings[plain_spelling(text)].append(text)
    if alike := [some(group) for plain, group in spellings.items() if plain and len(group) > 1]:
        yield (
            f"has levels that are spelt almost alike, which the tree keeps apart: "
            f"{'; '.join(alike[:3])}. If they are one level, unify them with .replace."
        )


def nearly_all_differ(n_distinct: int, n_cells: int) -> bool:
    """Strict, so that the folds of a table with many levels pass as the table does."""
    return n_cells - n_distinct <= 1 + n_cells / 50


def are_digit_codes(texts: list[str]) -> bool:
    """Digits of one width, long or padded with zeros, as in postcodes."""
    is_one_width = all(text.isdigit() and len(text) == len(texts[0]) for text in texts)
    return is_one_width and (len(texts[0]) > 3 or texts[0].startswith("0"))


def are_dates(texts: list[str]) -> bool:
    """A few months or shifts may well be categories, but hardly a few full dates."""
    sample = texts[:: 1 + len(texts) // 50]
    # pandas would also make dates of "2019" and of the version "1.2.3".
    tried = [t for t in sample if len(t) < 50 and re.search(r"\d{4}\D|\D\d\d$|\D\d{4}|:", t)]
    if len(texts) <= HANDFUL:
        tried = [t for t in tried if len(re.findall(r"\w+", t)) > 2 and ":" not in t[:3]]
    if len(tried) <= 2:
        return False
    with warnings.catch_warnings(action="ignore"):
        years = pd.to_datetime(tried, format="mixed", errors="coerce", utc=True).year
    return bool(((years > 1700) & (years < 2200)).sum() >= 0.75 * len(sample))


def misread_numbers(with_digits: list[str], n_texts: int) -> list[str]:
    """Numbers leave one remainder, their unit, when digits and marks are taken out. Codes don't."""
    if len(with_digits) <= HANDFUL:
        return []
    remainders = [remainder(text) for text in with_digits]
    units = {"", *dict(Counter(filter(None, remainders)).most_common(1))}
    numbers = [text for text, rest in zip(with_digits, remainders, strict=True) if rest in units]
    return numbers if len(numbers) > HANDFUL and len(numbers) >= 0.75 * n_texts else []


def remainder(text: str) -> str | None:
    """The letters around a text's one number; None for a code, a band or a version.

    >>> [remainder(text) for text in ("$1,200", "1.5 cm", "EUR 9,50", "site01", "5-9", "1.2.3")]
    ['', 'cm', 'EUR', None, None, None]
    """
    if is_number(text):
        return ""
    before, digits, after = re.split(r"(\d[\d.,'\u2019\s]*)", text, maxsplit=1)
    prefix, suffix = re.sub(r"\W", "", before), re.sub(r"\W", "", after)
    is_price = len(prefix) <= 3 and not before[-1:].isalpha() and re.search(r"[.,]\d", digits)
    if (prefix and not is_price) or suffix[:1].isdigit() or re.search(r"\.\d\d?\.", digits):
        return None
    return prefix + suffix


def is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return "_" not in text  # Python allows 1_000, but a table means a code


def numbers_as_text(texts: list[str], numbers: list[str]) -> str:
    """What kept pandas from reading a column as numbers, and how to mend it."""
    odd = sorted(set(texts) - set(numbers))
    dressed = [text for text in numbers if not is_number(text)]
    advice = [] if odd or dressed else ["Convert it with pd.to_numeric."]
    if odd:
        advice.append("Correct those cells, or list any that mean a missing value in na_values=.")
    if dressed:
        advice.append(
            "Read the file with its own decimal= and thousands= marks, or take off a unit or a "
            "sign with .str.replace and convert it with pd.to_numeric."
        )
    shown = some([*odd[:3], *dressed, *odd] or numbers)
    return f"numbers that were read as text, with cells such as {shown}. {' '.join(advice)}"


def is_marker(text: str, texts: list[str]) -> bool:
    """But "ND" may be a state, "Na" an element, and "-" the opposite of "+"."""
    if len(text) == 2 and text.isalpha() and not text.islower():
        return False
    is_blank = not text.strip("?-.\u2013\u2014") and not (text == "-" and "+" in texts)
    is_spreadsheet_error = text.startswith("#") and text.endswith(("!", "?", "N/A"))
    return is_blank or is_spreadsheet_error or text.casefold() in MISSING_WORDS


def plain_spelling(text: str) -> str:
    """Without case, markup, invisible characters, doubled spaces or a final full stop."""
    text = re.sub(r"</?\w+>|\*\*", "", unicodedata.normalize("NFKC", html.unescape(text)))
    return "".join(filter(str.isprintable, " ".join(text.casefold().split()))).rstrip(".")
