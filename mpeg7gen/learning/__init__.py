"""Scoring descriptions against labels, correcting them, and fitting models to an archive's own labels."""
