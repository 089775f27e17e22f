"""Tests of decks, of their first cards, and of numbers drawn from any range."""
