"""What an auditor does with the games: maths, logs, checks and the report."""
