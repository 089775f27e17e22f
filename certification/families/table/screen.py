"""For the bulk supplier."""

import numpy as np

from certification.families.table.maths.kernel import Kernel
from certification.rounds import Flags, Small


def decisions_reached(kernel: Kernel) -> Flags:
    """By course and decision."""
    made = [{choice.decision for choice in course} for course in kernel.courses]
    return np.array([[each.id in names for each in kernel.rules.decisions] for names in made])


def last_of(reached: Flags) -> Small:
    """By course: the place of its last decision."""
    return np.asarray((reached * np.arange(reached.shape[1])).max(axis=1), np.int8)
