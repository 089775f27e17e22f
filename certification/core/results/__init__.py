"""Results as typed values. Their fields are the JSON keys that the commands print."""
