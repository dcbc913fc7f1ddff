"""Exact counts, PMI and entropies: of one string, of all frequent strings, and of any literal in the text."""
