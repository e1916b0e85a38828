"""Cluster models: what a run learned, kept for other layers and years."""
