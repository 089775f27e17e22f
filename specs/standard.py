"""The regulatory standard that findings are measured against: its thresholds and clauses."""

from importlib.resources import files

import msgspec


class Standard(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    title: str
    minimum_rtp_percent: int
    double_rtp_percent: int
    top_award_once_in: int
    confidence_percent: int
    clause_of_check: dict[str, str]

    def clause_of(self, finding_id: str) -> str:
        """A check's clause also covers the findings under it: rtp.minimum.wild_7, say."""
        checks = self.clause_of_check
        return next((checks[x] for x in checks if f"{finding_id}.".startswith(f"{x}.")), "")


def default_standard() -> Standard:
    profile = files("specs") / "standards" / "gli-19.json"
    return msgspec.json.decode(profile.read_bytes(), type=Standard)
