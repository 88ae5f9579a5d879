"""Surrogates: questions about other columns that best imitate each node's split.

The split's answers are votes: -1 for a row sent left, +1 for one sent right, and 0 for one that it
could not place. The *lean* of some rows is the sum of their votes. Sending them all the way they
lean agrees with the split on (voters + |lean|) / 2 of them.
"""

import numpy as np

from treelab.core.frontier import MISSING, Frontier, Levels
from treelab.core.questions import Offers, Questions
from treelab.core.segments import LEFT, RIGHT, Array

MIN_VOTERS_A_SIDE = 2


def best_surrogates(frontier: Frontier, splits: Questions, sides: Array, most: int) -> Questions:
    """Up to `most` surrogates a node. `sides` holds the split's answer for each frontier row."""
    nodes = frontier.nodes
    offers = Offers(frontier.n_columns, len(nodes))
    if most > 0:
        votes = sides.astype(np.int32)
        lean, voters = nodes.sum(votes), nodes.sum(np.abs(votes))
        offer_thresholds(offers, frontier, votes, lean)
        for levels in frontier.levels:
            offer_levels(offers, levels, votes)
        # To be of use, a surrogate must beat sending every row to the larger side.
        np.putmask(offers.score, offers.score <= (voters + np.abs(lean)) / 2, -np.inf)
        offers.score[splits.column[:, 0], np.arange(len(nodes))] = -np.inf
    return offers.accept((-offers.score.T).argsort(axis=1, kind="stable")[:, :most])


def offer_thresholds(offers: Offers, frontier: Frontier, votes: Array, lean: Array) -> None:
    """Enter the cut of each numeric column at which its two sides lean furthest apart.

    With votes - - + - + + in the column's order, the cut after the second has a lean of -2 below
    and +2 above. They are 4 apart, so it agrees with the split on (6 + 4) / 2 = 5 rows.
    """
    nodes = frontier.nodes
    if not frontier.has_gaps:  # then every row votes, in every column
        voters, node_lean = nodes.sizes, nodes.spread(lean.astype(np.int32))
        is_near_end = too_few(nodes.count, nodes.spread(voters))

    for block in frontier.numeric.blocks():
        in_order = votes.take(block.order)
        if frontier.has_gaps:  # then only the rows that have both values do
            in_order *= block.values != MISSING
            is_voter = np.abs(in_order)
            lean, voters = nodes.sum(in_order), nodes.sum(is_voter)
            node_lean = nodes.spread(lean.astype(np.int32))
            is_near_end = too_few(nodes.running_sum(is_voter, voters), nodes.spread(voters))
        lean_below = nodes.running_sum(in_order, lean)
        apart = node_lean - 2 * lean_below  # the lean above, less the lean below
        distance = np.abs(apart)
        distance *= ~(block.is_tied | is_near_end)
        furthest, position = nodes.argmax(distance)
        offers.enter_cuts(block, (voters + furthest) / 2, position)
        offers.direction[block.columns] = np.sign(apart.take(position))


def too_few(voters_below: Array, voters: Array) -> Array:
    return (voters_below < MIN_VOTERS_A_SIDE) | (voters_below > voters - MIN_VOTERS_A_SIDE)


def offer_levels(offers: Offers, levels: Levels, votes: Array) -> None:
    """Send each level the way it leans, or if it is level, the way its whole node leans."""
    groups = levels.groups
    lean, voters = levels.sum(votes), levels.sum(np.abs(votes))
    majority = groups.spread(np.where(groups.sum(lean) < 0, LEFT, RIGHT))
    sides = np.where(lean == 0, majority * (voters > 0), np.sign(lean))
    offers.enter_levels(levels, groups.sum(voters + np.abs(lean)) / 2, sides)
