"""CART on plain NumPy arrays.

Every node of one depth is handled by the same array operations, so Python does a little work for
each depth and none for each node. Read the modules in this order:

1. `segments`: sum, running sum and arg-max, node by node
2. `criteria`: what a node predicts, how impure it is, and what a cut gains
3. `frontier`: the nodes still growing, with their rows sorted by every column
4. `questions`: how a split is stored, and how a row answers it
5. `search` and `subsets`: the best split of every node
6. `surrogates`: the stand-ins for a split whose value is missing
7. `growth`: the loop that ties these together
8. `nodes`: the finished tree, and prediction
9. `pruning`: weakest links
"""
