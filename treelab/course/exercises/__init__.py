"""The checks behind the exercises. The lesson files hold the answers: look only if you mean to.

lesson_01, lesson_02, ...   each lesson's right answers, and the mistakes that it recognises
marking                     what every check is made of, and how two answers are compared
values, functions           the checks of a number or a word, and of a function
calls                       an input, written out so that a learner can run it
cuts                        a helper that several lessons share
"""

import pkgutil
from importlib import import_module
from textwrap import fill
from typing import Any

from treelab.course.exercises.calls import WIDTH
from treelab.course.exercises.marking import Exercise


def lesson_modules() -> list[str]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(name for name in names if name.startswith("lesson_"))


def exercises_in(lesson_module: str) -> list[Exercise]:
    contents = vars(import_module(f"{__name__}.{lesson_module}")).values()
    return [item for item in contents if isinstance(item, Exercise)]


def find(number: str) -> Exercise:
    """The exercise with a number such as "12.3". Only its own lesson's module is imported."""
    module = "lesson_" + number.partition(".")[0].zfill(2)
    if module not in lesson_modules():
        raise ValueError(f'There is no exercise {number!r}. Give a number such as "1.2".')
    exercises = {exercise.number: exercise for exercise in exercises_in(module)}
    if number not in exercises:
        raise ValueError(
            f"There is no check for exercise {number!r}. That lesson has checks for "
            f"{', '.join(exercises)}."
        )
    return exercises[number]


def check(exercise: str, answer: Any) -> None:
    """Say whether `answer` solves an exercise such as "1.2", and if not, what went wrong."""
    reply = find(str(exercise)).check.mark(answer)
    prose, gap, code = reply.partition("\n\n")
    print(fill(f"Exercise {exercise}: {prose}", WIDTH) + gap + code)
