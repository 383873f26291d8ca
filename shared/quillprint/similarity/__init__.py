"""Finding the nearest point sets. Arrays in, arrays out."""
