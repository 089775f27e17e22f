"""Exact returns from a spec alone. See docs/maths.md.

This is the second derivation: it shares no ranking or settlement code with the engines, so that
their agreement is evidence.
"""
