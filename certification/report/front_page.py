"""The report's first page, which must stand alone."""

from collections.abc import Iterator

from certification.core.results.certification import CertificationResult
from certification.core.results.evidence import ReturnEvidence, SampleEvidence
from certification.core.vocabulary import sentence_case
from certification.core.wording import counted, cut, listed, percent, wager_name
from certification.report.blocks import Banner, Block, Masthead, Text
from certification.report.game_view import GameView
from certification.report.revision_tables import supersedes
from certification.report.table import Badge, Cell, Number, Table

TITLE = "Game compliance test report"
UNSET = "Not stated"
_GAMES_IN_FULL = 3
_ROOM_FOR_SET_ASIDE = 400


def front_page(results: CertificationResult, views: list[GameView], report: str) -> Iterator[Block]:
    yield Masthead(TITLE, results.logo_png)
    standard = results.standard.title
    if results.standard.release:
        standard += f", in the superseded profile of cardcert {results.standard.release}"
    elif not results.standard.bundled:
        standard += ", in a profile of the tester's own"
    laboratory = results.laboratory or UNSET
    if results.accreditation:
        laboratory += f"\nAccreditation: {results.accreditation}"
    rows = [
        ["Standard", standard],
        ["Supplier", results.supplier or UNSET],
        ["Customer", results.customer or UNSET],
        ["Laboratory", laboratory],
        ["Report", f"{report}, tested and issued on {results.created[:10]}"],
    ]
    yield Table("", ("", ""), rows)
    if len(views) <= _GAMES_IN_FULL:
        for view in views:
            yield from _game(view)
    else:
        yield _many_games(views)
    signing = [
        [results.author or UNSET, results.laboratory or UNSET, results.created[:10], "\n" * 5]
    ]
    note = (
        "This is test evidence, not an accredited certificate. It applies only to the items that"
        " section 1 names by their hashes. A PDF reader shows any digital signature."
    )
    yield Text("Authorisation", "heading")
    yield Table("", ("Authorised by", "For", "Date", "Signature" + "\xa0" * 30), signing, note)


def _game(view: GameView) -> Iterator[Block]:
    verdict: str = view.game.verdict
    if verdict == "pass" and view.extent != "complete":
        verdict = "not_assessed"  # so that it does not get the colour of a pass
    yield Banner(verdict, view.label, f"{view.title}, {view.version}", view.conclusion)
    rows: list[list[Cell]] = []
    for wager, check in _wagers(view).items():
        figures = view.game.maths.wagers.get(wager)
        finding = next((x for x in view.findings if x.id == check), None)
        remarks = ["Rests on assumed values."] if figures and figures.assumed else []
        if finding and figures:
            least, most = finding.evidence_as(ReturnEvidence).lowest_rtp
            if 0 < round(least, 4) < round(figures.rtp, 4):
                bounds = " to ".join(dict.fromkeys(map(percent, (least, most))))
                remarks.insert(0, f"As low as {bounds} at some stakes.")
        rows.append(
            [
                wager_name(wager),
                Number(figures.rtp, 2, "percent") if figures else "not worked out",
                Badge(finding.verdict if finding else "not_applicable"),
                " ".join(remarks),
            ]
        )
    yield Table("", ("Wager", "Return at best play", "Verdict on that return", ""), rows)
    scope = [
        ["Tested", _tested(view)],
        ["Not tested", _untested(view)],
        ["Clauses", view.clause_counts],
    ]
    if view.game.sheet_record and view.game.facts:
        scope.append(["Rules", view.confirmation])
    if view.game.set_aside:
        scope.append(["Set aside", _set_aside(view)])
    if view.game.supersedes:
        scope.append(["Earlier report", supersedes(view.game.supersedes)])
    if changed := view.game.spec.overrides:
        names = listed((view.words.name(name).lower() for name in changed), most=4)
        scope.append(["Changed", f"The tester set {names}. This may not be the supplier's game."])
    yield Table("", ("", ""), scope)


def _wagers(view: GameView) -> dict[str, str]:
    """Each with the check of its return. One that --quick left out has only that check."""
    start = "rtp.minimum."
    checked = [x.id.removeprefix(start) for x in view.findings if x.id.startswith(start)]
    wagers = dict.fromkeys([*checked, *view.game.maths.wagers])
    return {x: "rtp.double" if x == "double" else f"{start}{x}" for x in wagers}


def _many_games(views: list[GameView]) -> Table:
    rows: list[list[Cell]] = []
    for view in views:
        returns = view.game.maths.wagers.items()
        is_plain = view.game.verdict != "pass" or view.extent == "complete"
        aside = f" Set aside: {_set_aside(view)}" if view.game.set_aside else ""
        rows.append(
            [
                Badge(view.game.verdict) if is_plain else view.label,
                f"{cut(view.title, 80)}, {view.version}",
                "\n".join(f"{wager_name(wager)} {percent(x.rtp)}" for wager, x in returns),
                f"{view.conclusion} Tested: {_tested(view)}{aside}",
            ]
        )
    return Table("Games", ("Verdict", "Game", "Returns", "Conclusion"), rows)


def _tested(view: GameView) -> str:
    game, tested = view.game, [view.rules_tested]
    tested += ["their exact returns"] if game.maths.wagers else []
    if game.supplier_audit:
        tested.append(f"{counted(game.supplier_audit.rounds, 'round')} of the supplier's history")
    if game.running_game and _has_been_played(view):
        name, version = cut(game.running_game.name, 60), cut(game.running_game.version, 30)
        tested.append(f"the running game {name}, version {version}")
    samples = [x for x in view.findings if x.id in ("sample.cards", "sample.bits") and x.evidence]
    for finding in samples[:3]:
        size = finding.evidence_as(SampleEvidence).sample_size
        tested.append(f"{size:,} {'bits' if finding.id == 'sample.bits' else 'deals'} of its RNG")
    if reviewed := sum("reviewed" in clause.basis for clause in game.clauses):
        tested.append(f"{counted(reviewed, 'clause')} by review")
    return f"{sentence_case('; '.join(tested))}."


def _set_aside(view: GameView) -> str:
    """Bets and features come first. However many there are, each gets its share of the room."""
    parts = sorted(view.game.set_aside, key=lambda part: not part.is_a_feature)
    longest = max(_ROOM_FOR_SET_ASIDE // len(parts), 50)
    named = []
    for part in parts:
        reason = f" ({cut(part.why, longest // 2)})" if part.why else ""
        named.append(f"“{cut(part.words, longest)}”{reason}" if part.words else part.why)
    return f"Not tested: {listed(dict.fromkeys(named), most=10)}"


def _has_been_played(view: GameView) -> bool:
    played = (x for x in view.findings if x.comes_from("conform") and x.source == "supplier")
    return any(finding.verdict in ("pass", "fail") for finding in played)


def _untested(view: GameView) -> str:
    absent = {finding.id for finding in view.findings if finding.verdict == "not_assessed"}
    names = {
        "sheet.hash": "the rule sheet itself",
        "supplier.game": "a hand history" if _has_been_played(view) else "the supplier's own game",
        "sample.cards": "its shuffle",
        "sample.bits": "its raw RNG output",
    }
    untested = [words for check, words in names.items() if check in absent]
    sentences = [f"{sentence_case(listed(untested))}."] if untested else []
    if left := sum("review" in clause.awaits for clause in view.game.clauses):
        sentences.append(f"A person has yet to review {counted(left, 'clause')}.")
    of_history = [x for x in view.findings if x.comes_from("history") and x.source == "supplier"]
    if unmade := sum(x.verdict == "not_assessed" for x in of_history):
        sentences.append(f"The history did not allow {counted(unmade, 'check')}.")
    if view.results.quick:
        sentences.append("This was a quick run, which leaves checks out.")
    if view.results.standard.leaves_out:
        sentences.append("Section 1 lists the parts of the standard that are left out.")
    return " ".join(sentences) or "Nothing that the profile lists."
