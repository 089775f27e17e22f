"""Whether a history's cards and returns look like chance. See docs/fairness.md."""
