"""The two ways in which a command ends without events. Each cites a rule of the spec."""


class RuleError(Exception):
    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule = str(rule)
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.reason} (rule {self.rule})"


class RefusedError(RuleError):
    """The move or the stake is illegal. Nothing changes, and the round goes on."""


class MalfunctionError(RuleError):
    """The card source gave cards that no real deck could."""
