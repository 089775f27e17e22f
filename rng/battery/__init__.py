"""Statistical tests that take any source of shuffles."""
