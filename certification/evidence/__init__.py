"""The evidence folder: writing, signing and verifying it. See docs/reports.md."""
