"""Which features are neighbours on the map."""
