"""Tests of raw bits: NIST SP 800-22, and two for what it misses."""
