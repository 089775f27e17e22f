"""Audit a supplier's game from its hand histories. See docs/histories.md."""
