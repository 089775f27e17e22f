"""The audit of a jackpot meter, for any wager of any family."""
