"""The playable table and step-by-step recall. It holds no rules. See docs/table.md."""
