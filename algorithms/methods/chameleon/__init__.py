"""The parts of Chameleon (Karypis, Han and Kumar, 1999)."""
