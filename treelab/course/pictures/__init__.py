"""Drawings that explain one idea each, too long to stand in a lesson's cell."""
