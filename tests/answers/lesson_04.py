import numpy as np

from answers import equivalent, misses, refuses, solves

refuses("4.2", 2.160, says="training error")
# This is both the test RMSE and the right answer to one decimal, so neither may be named.
refuses("4.2", 2.600)


@solves("4.3")
def lowest_cost_then_size(errors, alpha):
    return min(errors, key=lambda size: (errors[size] + alpha * size, size))


@solves("4.3")
def penalty_per_split(errors, alpha):
    sizes = np.array(sorted(errors))
    return sizes[np.argmin([errors[size] + alpha * (size - 1) for size in sizes])]


def leaves(branch):
    return [branch] if isinstance(branch, list) else leaves(branch[0]) + leaves(branch[1])


def strength(branch):
    parts = leaves(branch)
    rows = np.concatenate(parts)
    return sum(len(part) * (np.mean(part) - rows.mean()) ** 2 for part in parts) / (len(parts) - 1)


@solves("4.4")
def weakest(branch):
    if isinstance(branch, list):
        return np.inf
    return min(strength(branch), weakest(branch[0]), weakest(branch[1]))


@solves("4.4")
def with_a_stack(branch):
    waiting = [branch]
    strengths = []
    while waiting:
        node = waiting.pop()
        strengths.append(strength(node))
        waiting += [child for child in node if isinstance(child, tuple)]
    return sorted(strengths)[0]


@misses("4.4")
def top_two_levels(branch):
    return min(strength(node) for node in (branch, *branch) if isinstance(node, tuple))


@solves("4.6")
def fold_by_fold(y, fold):
    losses = np.zeros(len(y))
    for name in np.unique(fold):
        held = fold == name
        losses[held] = (y[held] - y[~held].mean()) ** 2
    return np.sqrt(losses.mean())


equivalent(
    "4.6",
    "for name in fold:",
    "for name in np.sort(fold):",
    because="a fold that is scored again gets the same losses",
)


@solves("4.6")
def row_by_row(y, fold):
    errors = [target - np.mean(y[fold != own]) for target, own in zip(y, fold, strict=True)]
    return np.linalg.norm(errors) / len(y) ** 0.5


@misses("4.6")
def leaves_out_one_row(y, fold):
    return np.sqrt(np.mean((y - (y.sum() - y) / (len(y) - 1)) ** 2))
