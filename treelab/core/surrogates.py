"""Surrogates: the questions about other columns that best imitate a node's split.

Each row votes for the side that the split sent it to: -1 for left, +1 for right, and 0 if the
split could not place it. The *lean* of some rows is the sum of their votes. Seven voters with a
lean of +3 are five right and two left, so sending them all the way that they lean agrees with the
split on (voters + |lean|) / 2 of them.
"""

from typing import NamedTuple

from treelab.core.compiling import compiled
from treelab.core.problem import weight_of
from treelab.core.ranking import rank
from treelab.core.records import LEFT, RIGHT, TIE, UNPLACED, Array, Record
from treelab.core.subsets import list_levels
from treelab.core.workspace import Workspace, n_present

MIN_VOTERS_PER_SIDE = 2


class Votes(NamedTuple):
    """A row votes for its side as many times as it weighs."""

    sides: Array
    weights: Array


@compiled
def count_votes(votes: Votes, line: Array) -> tuple[float, float]:
    """The voters among these rows, and their lean."""
    voters = lean = 0.0
    for entry in line:
        vote = votes.sides[entry.row] * weight_of(entry.row, votes.weights)
        voters += abs(vote)
        lean += vote
    return voters, lean


@compiled
def best_surrogates(work: Workspace, votes: Votes, split_column: int, start: int, stop: int) -> int:
    """List in `work.column_order` those that offer a useful surrogate, best first. Count them."""
    scrap = work.scrap
    all_voters, all_lean = count_votes(votes, work.lines[-1, start:stop])
    to_beat = (all_voters + abs(all_lean)) / 2  # what sending everyone to the larger side achieves
    tolerance = TIE * all_voters
    n_useful = 0
    for column in range(len(work.offers)):
        scrap.keys[column] = 0  # which ranks after every useful surrogate
        offer, whole_line = work.offers[column], work.lines[column, start:stop]
        line = whole_line[: n_present(whole_line)]
        if column == split_column or len(line) == 0 or line[0].code == line[-1].code:
            continue
        lost_voters, lost_lean = count_votes(votes, whole_line[len(line) :])
        voters, lean = all_voters - lost_voters, all_lean - lost_lean
        if offer.n_levels == 0:
            imitate_by_cut(votes, line, offer, voters, lean, to_beat, tolerance)
        else:
            levels = work.offered_levels[offer.first_level :]
            offer.n_levels = list_levels(line, levels, scrap.starts)
            imitate_by_levels(
                votes, line, offer, levels, scrap.starts, LEFT if lean < -tolerance else RIGHT
            )
        if offer.score > to_beat + tolerance:
            scrap.keys[column] = -offer.score
            n_useful += 1
    rank(scrap.keys[: len(work.offers)], tolerance, work.column_order)
    return n_useful


@compiled
def imitate_by_cut(
    votes: Votes,
    line: Array,
    offer: Record,
    voters: float,
    lean: float,
    to_beat: float,
    tolerance: float,
) -> None:
    """Offer the cut whose two sides lean furthest apart.

    With votes - - + - + + in this column's order, the cut after the second has a lean of -2 below
    and +2 above. They are 4 apart, so it agrees with the split on (6 + 4) / 2 = 5 rows.
    """
    first_cut = last_voter_needed(votes.sides, line, 0, 1)
    cut_stop = last_voter_needed(votes.sides, line, len(line) - 1, -1)
    bar = 2 * (to_beat + tolerance) - voters  # the score below, solved for `apart`
    lean_below, offer.score = 0.0, 0.0
    for i in range(cut_stop):
        lean_below += votes.sides[line[i].row] * weight_of(line[i].row, votes.weights)
        apart = lean - 2 * lean_below  # the lean above the cut, less the lean below it
        if abs(apart) > bar and i >= first_cut and line[i].code < line[i + 1].code:
            bar = abs(apart) + 2 * tolerance
            offer.score = (voters + abs(apart)) / 2
            offer.position = i
            offer.low_side = LEFT if apart > 0 else RIGHT


@compiled
def last_voter_needed(sides: Array, line: Array, i: int, step: int) -> int:
    """Walk in from one end of the line until a side would hold MIN_VOTERS_PER_SIDE."""
    voters = 0
    while 0 <= i < len(line):
        voters += sides[line[i].row] != UNPLACED
        if voters == MIN_VOTERS_PER_SIDE:
            break
        i += step
    return i


@compiled
def imitate_by_levels(
    votes: Votes, line: Array, offer: Record, levels: Array, starts: Array, usual_side: int
) -> None:
    """Send each level the way that it leans, or to the usual side if it is evenly divided."""
    offer.score = 0
    for level in range(offer.n_levels):
        voters, lean = count_votes(votes, line[starts[level] : starts[level + 1]])
        offer.score += (voters + abs(lean)) / 2
        if voters == 0:
            levels[level].side = UNPLACED
        elif abs(lean) <= TIE * voters:
            levels[level].side = usual_side
        else:
            levels[level].side = LEFT if lean < 0 else RIGHT
