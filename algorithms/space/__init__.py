"""The dissimilarity between rows, and searches by it."""
