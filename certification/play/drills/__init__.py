"""Faults injected into play on a real log, at every point in a round."""
