"""Statistical tests of any source of cards, numbers or bits. See docs/statistics.md."""
