"""The main thresholds of the meter's check. An order that fits exactly needs none.

They were chosen on simulated casinos. After changing one, run the measurement in docs/histories.md.
"""

# What honest rounds could do.

OPEN_MICROSECONDS = 120 * 10**6
"""A round that is not abandoned is taken to end within so long."""
OPEN_WITHOUT_TIMES = 250
"""So many rounds are dealt in that time, at about two a second."""
OPEN_FOR_A_PLAYER = 3
LEFT_OPEN = 3
"""So many rounds may be open across an end of the history, or be abandoned and never listed."""
ABANDONED_SHARE = 0.05
"""Of all stakes, the most that abandoned rounds are taken to hold."""
STAKES_IN_AN_AWARD = 10
"""A fall by fewer of the largest stakes is too small to be an unlisted award."""
WAVERS_OF_A_LATE_DRAW = 10
"""A winner whose reading is further from the level was drawn far from its place in the history."""
PLACES_OUT_OF_ORDER = 16
"""Overlap may always put a reading so far out of order."""

# Levels, and their moves.

SMALLEST_BLOCK = 8
"""In rounds."""
FEWEST_BLOCKS = 3
"""Fewer show neither a drift nor a scatter."""
BLOCKS_IN_A_BAND = 8
EDGES_IN_A_HISTORY = 16
"""For a pass, blocks are preferred that leave less than one part in so many unseen at each end."""
CLEAR = 2
"""One amount stands out from another if it is so many times as large."""
ALIKE = 3
"""Two measures of one error may differ by this factor."""
LEAST_SCATTER = 0.4
"""Levels may agree by chance, so they are taken to scatter by at least this part of the waver."""
SCATTERS_IN_A_CROWD = 6
"""Open rounds may hold the level up by so many scatters, and their number follows the pace."""
NEAR = 8
"""So many rounds on each side of a place are its neighbours."""
PLACE_MISSED_BY = 3
"""So many rounds may lie between a change point and its estimate."""

# Evidence from rounds in turn, and from single readings.

FEWEST_STEPS = 10
"""From one reading to the next. Fewer may fit an order or a rate by accident."""
FEWEST_STEPS_OF_ONE_PLAYER = 5
OTHER_RATE_SHARE = 0.1
"""On so few steps, a rate must differ by more than this share of itself."""
ROUNDS_TO_END_A_VOID = 10
PAIRS_FOR_A_HABIT = 30
"""So many pairs of one player's rounds, all in order, show that players' rounds do not overlap."""
STRAYS_FOR_A_HABIT = 3
"""So many readings out of line are the players' habit, and no accident."""
HISTORIES_OUT_OF_LINE = 10
"""No round left open puts a reading above all others by so many times the history's stakes."""

# Choosing an order.

UNCHECKED_FOR_A_MISFIT = 20
"""An order that leaves so many rounds unchecked is as poor as one with a misfit."""
MISFIT_SHARE_OF_A_GUESS = 0.1
"""The order of a file is not that of play if more of its steps misfit."""

# Long histories.

WINDOW = 2**19
"""So many of a meter's rounds are judged at once. Each takes some hundreds of bytes."""
