"""Optimal play in compiled kernels: the cards that the engine deals, settled the second way."""
