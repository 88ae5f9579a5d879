"""The checks behind the exercises. These files hold the answers: look only if you mean to."""

from textwrap import fill
from typing import Any

from treelab.course.exercises import growing, judging, pruning  # noqa: F401 (they register)
from treelab.course.exercises.marking import EXERCISES


def check(exercise: str, answer: Any) -> None:
    """Say whether `answer` solves an exercise such as "1.2", and if not, what went wrong."""
    if str(exercise) not in EXERCISES:
        raise ValueError(
            f"There is no exercise {exercise!r}. They are: {', '.join(sorted(EXERCISES))}."
        )
    print(fill(f"Exercise {exercise}: {EXERCISES[str(exercise)]().mark(answer)}", 88))
