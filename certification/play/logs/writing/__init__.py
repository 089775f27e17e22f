"""Adding to a log as rounds are played, through crashes and malfunctions."""
