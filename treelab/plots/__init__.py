"""Plots of trees. Each function draws on the Axes that it is given, or on new ones, and returns them."""
