"""The steps between a table and its space that need distances themselves."""
