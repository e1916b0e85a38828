"""What people look at: the map style, charts and the report."""
