"""Sort a node's levels or surrogates, without letting rounding errors settle a tie."""

from treelab.core.compiling import compiled
from treelab.core.records import Array


@compiled
def rank(keys: Array, tolerance: float, ranking: Array) -> None:
    """Fill `ranking` with the positions of the keys, lowest key first. Ties keep their order.

    This is Shell's sort: insertion sorts of items far apart, and then ever closer. A plain
    insertion sort would take too long on thousands of levels.

    >>> ranking = [0, 0, 0]
    >>> rank([0.1 + 0.2, 0.3, 0.1], 1e-10, ranking)
    >>> ranking
    [2, 0, 1]
    """
    for i in range(len(keys)):
        ranking[i] = i
    gap = len(keys)
    while gap > 1:
        gap = max(1, gap // 3)
        for i in range(gap, len(keys)):
            item, place = ranking[i], i
            while place >= gap and comes_before(item, ranking[place - gap], keys, tolerance):
                ranking[place] = ranking[place - gap]
                place -= gap
            ranking[place] = item


@compiled
def comes_before(a: int, b: int, keys: Array, tolerance: float) -> bool:
    return a < b if abs(keys[a] - keys[b]) <= tolerance else keys[a] < keys[b]
