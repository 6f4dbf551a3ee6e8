"""What a channel lays over the picture, and the shape of the picture under it."""
