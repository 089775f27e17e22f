"""What an auditor does with the games. Only `certification.api` is public."""
