"""Specs and standards that the checks of the rules and the returns must not pass."""

from msgspec.structs import replace

from specs.loader import spec_from_document
from specs.model import Condition
from specs.standard import load_standard
from tests.certification.certify.checks.support import found_by, game_of
from tests.planting import planted
from tests.support import restated, sound_document, spec


def of_document(document, check):
    return found_by(game_of(spec_from_document(document, "edited")), check)


@planted("run.standard", verdict="inconclusive")
def a_lower_minimum_under_the_standard_s_name():
    lenient = replace(load_standard(), minimum_rtp_percent=40)
    return found_by(game_of(spec("jacks-or-better"), standard=lenient), "run.standard")


@planted("run.quick", verdict="inconclusive")
def a_quick_run():
    return found_by(game_of(spec("jacks-or-better"), quick=True), "run.quick")


@planted("rtp.minimum")
def no_pay_for_pairs():
    poor = restated("jacks-or-better", {"base.high_pair": 0, "base.two_pair": 0})
    return found_by(game_of(poor), "rtp.minimum")


@planted("rtp.top_award")
def a_royal_that_is_too_rare():
    strict = replace(load_standard(), top_award_once_in=40_000)  # It comes once in 40,391.
    return found_by(game_of(spec("jacks-or-better"), standard=strict), "rtp.top_award")


@planted("rtp.odds_shown")
def a_royal_shown_as_four_times_as_likely():
    document = sound_document() | {"top_award_odds_shown": {"base": 10_000}}
    return of_document(document, "rtp.odds_shown")


@planted("rtp.rarest_award")
def an_award_that_is_too_rare():
    strict = replace(load_standard("new-jersey"), any_award_once_in=40_000)
    return found_by(game_of(spec("jacks-or-better"), standard=strict), "rtp.rarest_award")


@planted("rtp.declared")
def an_overstated_return():
    document = sound_document()
    document["declared_rtp"][0]["percent"] = "99.55"
    return of_document(document, "rtp.declared")


@planted("rules.sheet", verdict="inconclusive")
def no_sheet():
    document = sound_document()
    del document["sheet"]
    return of_document(document, "rules.sheet")


@planted("rules.pays_stated")
def an_assumed_pay():
    document = sound_document()
    document["pay_tables"]["base"][4]["basis"] = "assumed"
    return of_document(document, "rules.pays_stated")


@planted("rules.limits_stated")
def an_assumed_limit():
    document = sound_document()
    document["limits"]["hands_max"]["basis"] = "assumed"
    return of_document(document, "rules.limits_stated")


@planted("rules.malfunction")
def no_word_of_a_malfunction():
    document = sound_document()
    document["rules"] = [x for x in document["rules"] if not x["id"].startswith("malfunction.")]
    return of_document(document, "rules.malfunction")


@planted("rules.cited", verdict="inconclusive")
def a_stated_pay_with_no_line():
    document = sound_document()
    del document["pay_tables"]["base"][0]["sheet_lines"]
    return of_document(document, "rules.cited")


@planted("rules.changed", verdict="inconclusive")
def a_pay_that_the_tester_changed():
    return found_by(game_of(spec("jacks-or-better", {"base.flush": 5})), "rules.changed")


@planted("defect")
def a_defect_that_was_read_in_the_sheet():
    defect = {"id": "vague", "severity": "finding", "text": "It is vague.", "remedy": "Say more."}
    return of_document(sound_document() | {"defects": [defect]}, "defect")


@planted("spec.line_reachable")
def five_of_a_kind_with_no_wild_card():
    game = spec("jacks-or-better")
    top, *others = game.pay_tables["base"]
    table = (replace(top, when=Condition("five_of_a_kind")), *others)
    return found_by(game_of(replace(game, pay_tables={"base": table})), "spec.line_reachable")


@planted("spec.pay_order")
def a_straight_flush_that_pays_less_than_a_flush():
    return found_by(game_of(spec("jacks-or-better", {"base.straight_flush": 5})), "spec.pay_order")


@planted("scenarios.result")
def a_scenario_that_expects_a_penny_more():
    game = spec("deuces-wild")
    *steps, last = game.scenarios[0].steps
    wrong = replace(game.scenarios[0], steps=(*steps, last | {"expect": {"paid_minor": 251}}))
    return found_by(game_of(replace(game, scenarios=(wrong,))), "scenarios.result")


@planted("scenarios.coverage", verdict="inconclusive")
def a_rule_that_nothing_plays_out():
    document = sound_document()
    rule = {"id": "cap", "text": "No round pays over $100.", "basis": "stated", "sheet_lines": [1]}
    document["rules"].append(rule)
    return of_document(document, "scenarios.coverage")
