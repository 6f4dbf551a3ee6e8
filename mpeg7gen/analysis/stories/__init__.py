"""News stories: shots are given their parts in a bulletin, then boundaries are found (Chaisorn, 2004)."""
