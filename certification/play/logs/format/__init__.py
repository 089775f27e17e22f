"""What a log holds: its records, and the rounds and books that they add up to."""
