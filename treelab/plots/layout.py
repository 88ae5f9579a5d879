"""Where the boxes of a tree diagram go."""

from itertools import zip_longest

Outline = list[tuple[float, float]]  # the left and right edge of a branch at each depth


def tidy_centres(
    widths: dict[int, float], children: dict[int, tuple[int, int]], gap: float
) -> dict[int, float]:
    """The horizontal centre of each box, with the root's at 0. Parents must come before children.

    Each parent is centred over its children, and their branches are pushed together until they
    come within `gap` at some depth. A shallow branch can thus tuck in above a deep one.

    >>> tidy_centres({0: 10, 1: 10, 2: 30}, {0: (1, 2)}, gap=4)
    {0: 0.0, 1: -12.0, 2: 12.0}
    """
    outlines: dict[int, Outline] = {}
    reach: dict[int, float] = {}  # from a parent's centre to each child's
    for node in reversed(widths):
        outlines[node] = [(-widths[node] / 2, widths[node] / 2)]
        if node in children:
            left, right = (outlines.pop(child) for child in children[node])
            reach[node] = step = (
                max(a[1] - b[0] for a, b in zip(left, right, strict=False)) + gap
            ) / 2
            for a, b in zip_longest(shifted(left, -step), shifted(right, step)):
                outlines[node].append(((a or b)[0], (b or a)[1]))

    centres = {next(iter(widths)): 0.0}
    for node, (left_child, right_child) in children.items():
        centres[left_child] = centres[node] - reach[node]
        centres[right_child] = centres[node] + reach[node]
    return centres


def shifted(outline: Outline, by: float) -> Outline:
    return [(left + by, right + by) for left, right in outline]
