"""What an operator's records show: hand histories and monthly totals."""
