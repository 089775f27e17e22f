"""The checks. Each returns findings, and none prints or writes."""
