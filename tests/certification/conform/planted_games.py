from tests.certification.conform.support import acme, faulty, module, run, script
from tests.planting import planted

GAME = "three-card-poker"


@planted("conform.adapter", verdict="inconclusive")
def an_adapter_that_dies(tmp_path):
    return run(GAME, script("raise SystemExit(4)"), tmp_path).findings


@planted("conform.scenarios", "conform.search")
def a_game_that_takes_any_stake(tmp_path):
    return run(GAME, acme("lax", "stack"), tmp_path).findings


@planted("conform.interruption")
def a_game_that_forgets_its_round(tmp_path):
    return run(GAME, acme("forgets"), tmp_path).findings


@planted("conform.void")
def a_game_that_refunds_twice(tmp_path):
    return run(GAME, acme("refunds_twice"), tmp_path).findings


@planted("conform.sequence")
def a_game_that_pays_every_third_round_short(tmp_path):
    return run(GAME, faulty("every_since_reset", 3, "stack"), tmp_path, searched=100).findings


@planted("conform.own_cards", "conform.history", "conform.explanation")
def a_game_that_pays_a_flush_short_on_its_own_cards(tmp_path):
    command = module("certification.certify.selftest.games", "pays_short", "s")
    return run("jacks-or-better", command, tmp_path, rounds=1_500).findings
