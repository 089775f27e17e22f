"""The benchmark of the fairness audit. `__main__` says how to run it."""
