"""CART on plain arrays: one node at a time, in `for` loops that Numba compiles.

`growth.grow_nodes` is lesson 3's `grow`. Start there and follow its calls, or read in this order:

1. `records`: what a tree is made of
2. `problem`: what a tree is grown from
3. `impurity`: what a node predicts, and how far its rows are from that
4. `cuts`: the gain of every cut of one column, and the best of them
5. `subsets`: the best way to part a column's levels, with `ranking` to line them up
6. `workspace`: each node's rows, kept sorted by every column
7. `search`: the best split of a node, lesson 3's `best_split`; `curve` lists its cuts for a plot
8. `surrogates`: the stand-ins for a split whose value is missing
9. `routing`: how a row finds its leaf, lesson 3's `predict`
10. `growth`: the loop that ties these together
11. `pruning`: lesson 4's weakest links
12. `held_out`: what each pruned tree loses on rows that it has not seen

A *line* is a list of rows in the order of one column. An *offer* is one column's best question.

Some inputs serve later lessons. On a first reading, take every weight as 1, every mistake's cost
as 1, `times_drawn` as once for each row, and `max_features` as all the columns.

Compiled functions make no arrays and return none: their caller hands them one to fill. A slice of
an array, or one record of it, is a view, so writing to it changes the array. `compiling` says how
to step through all this in a debugger.
"""
