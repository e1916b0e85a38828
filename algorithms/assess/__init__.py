"""Describing and judging clusters."""
