"""Rule sheets: their text, the numbers and hands in it, and how a spec cites it."""
