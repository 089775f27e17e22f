"""Only for the callers that have yet to use `policy_for`."""

from certification.advice import Adviser

VideoPokerAdviser = Adviser
