"""Where cards come from: a seed, its tree of keys, and unbiased shuffles. See docs/rng.md.

Internal: use `certification.api`.
"""
