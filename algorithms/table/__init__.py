"""From columns as people have them to clean, scaled numbers: fitted once, then applied."""
