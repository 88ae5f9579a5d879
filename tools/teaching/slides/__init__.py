"""Lecture slides, derived by rule from the executed lessons, which need no slide markup.

`blocks` reads a lesson, `outline` and `rules` choose its slides, and `pages` writes them out.
"""
