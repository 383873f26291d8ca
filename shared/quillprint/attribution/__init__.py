"""From distances and scores to answers. Arrays in, results out."""
