"""Wins rounded to the minor unit in whole numbers, apart from the engine's way of doing it."""

from typing import TypeVar

from certification.analysis.maths.boards import Ints
from specs.pays import Rounding

Whole = TypeVar("Whole", int, Ints)


def rounded_quotient(numerator: Whole, denominator: Whole, rounding: Rounding) -> Whole:
    """Of two numbers, or of two arrays. Neither may be negative."""
    quotient, twice_the_rest = numerator // denominator, numerator % denominator * 2
    match rounding:
        case "down":
            return quotient
        case "half_up":
            return quotient + (twice_the_rest >= denominator)
        case "half_even":
            return quotient + (twice_the_rest + quotient % 2 > denominator)
        case "up":
            return quotient + (twice_the_rest > 0)
