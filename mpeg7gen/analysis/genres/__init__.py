"""Genres, from what pretrained networks make of pictures and words, the structure, and Ionescu et al. (2011)."""
