"""The ways to build a hierarchy."""
