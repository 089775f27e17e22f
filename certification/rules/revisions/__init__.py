"""What changed from one version of a spec to the next, and what must be tested again."""
