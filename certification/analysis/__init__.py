"""Exact returns, the best play, and the tests of a random number generator."""
