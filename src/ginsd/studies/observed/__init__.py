"""Finding the first user of cascades that really happened."""
