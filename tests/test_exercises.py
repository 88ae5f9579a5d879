import re
from functools import cache

import numpy as np
import pytest

from tools.build import lessons
from tools.pairs import read
from treelab.course import check
from treelab.course.exercises.marking import EXERCISES, NOT_TRIED, RIGHT, Function, Values

each_exercise = pytest.mark.parametrize("number", sorted(EXERCISES))


@cache
def built(number):
    return EXERCISES[number]()


@cache
def cells():
    return [cell for script in lessons() for cell in read(script.with_suffix(".ipynb")).cells]


def test_there_are_enough_and_a_third_are_code():
    assert len(EXERCISES) >= 30 and {number[0] for number in EXERCISES} == set("123456789")
    assert 3 * sum(isinstance(built(number), Function) for number in EXERCISES) >= len(EXERCISES)


@each_exercise
def test_it_has_a_hint_an_untried_cell_and_a_folded_solution_that_passes(number):
    (start,) = (i for i, cell in enumerate(cells()) if f"### Exercise {number} ★" in cell.source)
    question, attempt, solution = cells()[start : start + 3]
    assert "<summary>Hint</summary>" in question.source
    assert attempt.outputs[0].text == f"Exercise {number}: {NOT_TRIED}\n"
    (output,) = solution.outputs
    assert re.fullmatch(
        f"<details.*Exercise {number}: {RIGHT}.*</details>", output.data["text/html"], re.S
    )
    assert solution.metadata.tags == ["hide-cell"] and solution.metadata.jupyter.outputs_hidden
    assert not re.search(
        r"^(?!def solution)(def |for |import |from |\w[\w, ]* = )", solution.source, re.M
    )


def wrong_answers(exercise):
    if not isinstance(exercise, Values):
        return list(exercise.mistakes.items())
    right = [part.right for part in exercise.parts]
    return [
        (diagnosis, (*right[:i], wrong, *right[i + 1 :]))
        for i, part in enumerate(exercise.parts)
        for diagnosis, wrong in part.mistakes.items()
    ]


@each_exercise
def test_each_named_mistake_is_told_apart_from_the_answer_and_the_others(number):
    mistakes = wrong_answers(built(number))
    assert len(mistakes) >= 3
    for diagnosis, wrong in mistakes:
        assert built(number).mark(wrong) == f"not yet. {diagnosis}"


@each_exercise
@pytest.mark.parametrize(
    "answer", ["seven", [], {"a": 1}, np.eye(2), (None, "x"), len, np.nan, True]
)
def test_nonsense_gets_a_line_and_no_exception(number, answer):
    assert built(number).mark(answer).startswith("not yet. ")


def bits(counts, log=np.log2):
    return -sum(c / sum(counts) * log(c / sum(counts)) for c in counts if c)


@pytest.mark.parametrize(
    ("number", "answer", "says"),
    [
        ("1.1", (0.48, 0.971), "right."),
        ("1.1", (0.48, ...), "Now fill in node_entropy"),
        ("1.1", (0.48, 0.673), "natural logarithm"),
        ("1.1", (0.48, 0.97), "more decimals"),
        ("1.1", ("0.48", 0.971), "should be a number, but is text"),
        ("1.3", lambda a, b: bits(np.add(a, b)) - (bits(a) + bits(b)) / 2, "not weighted"),
        ("1.3", lambda a, b: None, "`return` missing"),
        ("1.3", lambda a, b: a / b, "raised TypeError"),
        ("1.3", lambda a: a, "raised TypeError"),
        ("1.3", 0.2, "without calling it"),
        ("3.2", lambda node: node["left"], "KeyError"),
        ("4.2", 2.160, "training error"),
        ("5.1", " C. ", "right."),
        ("5.3", lambda t: t.loc[t["xerror"].idxmin(), "leaves"], "minimum xerror"),
        ("6.1", np.array([0.816, 0.724]), "right."),
        ("7.1", 35.8, "not as a percentage"),
        ("6.3", lambda s: round(np.std(s, ddof=1) / len(s) ** 0.5, 3), "do not round"),
        ("6.3", lambda scores: 0.5, "right on 0 of 3"),
    ],
)
def test_what_a_learner_reads(capsys, number, answer, says):
    check(number, answer)
    assert says in " ".join(capsys.readouterr().out.split())


@each_exercise
def test_no_message_gives_a_number_away(number):
    exercise = built(number)
    for part in getattr(exercise, "parts", [exercise]):
        if isinstance(part.right, float | int | np.number):
            messages = " ".join([*part.mistakes, part.advice, part.mark(-12345)])
            assert all(
                abs(float(n) - part.right) > 1e-3 for n in re.findall(r"\d+\.?\d*", messages)
            )
