"""Plots of trees. Each draws on the Axes that it is given, or on new ones, and returns them."""
