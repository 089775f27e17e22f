"""Checking a finished log, and recalling or exporting its rounds."""
