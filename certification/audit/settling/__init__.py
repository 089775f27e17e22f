"""Recorded rounds settled again, in bulk by the kernel and one by one by the engine."""
