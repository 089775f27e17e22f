"""`cardcert monitor` on totals as operators export them."""

import json
from datetime import datetime
from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import Workbook
from pypdf import PdfReader

from certification.audit.monitoring.periods import as_months, periods_of
from certification.ingest.mapping import Mapping
from tests.support import spec

GAME = "jacks-or-better"
CLEAN = """period,rounds,staked,paid
2025-11,1000000,1250000.00,1244000.00
2025-12,1100000,1375000.00,1360000.50
2026-01,900000,1125000.00,1121000.00
"""


@pytest.fixture
def monitor(cardcert):
    def run(*texts, options=(), game=GAME):
        for number, text in enumerate(texts):
            Path(f"{number}.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        files = [f"{number}.csv" for number in range(len(texts))]
        return cardcert("monitor", game, *files, "--json", *options)

    return run


def verdicts(run):
    return {x["id"].removeprefix("monitor."): x["verdict"] for x in run.json["findings"]}


def workbook():

    book = Workbook()
    book.active.append(["Monthly return"])
    book.active.append(["Period", "Rounds", "Staked (USD)", "Paid (USD)"])
    for line in CLEAN.splitlines()[1:]:
        month, *figures = line.split(",")
        book.active.append([datetime.fromisoformat(f"{month}-01"), *map(float, figures)])
    book.active.append(["Grand total", "=SUM(B3:B5)", "=SUM(C3:C5)", "=SUM(D3:D5)"])
    book.save(content := BytesIO())
    return content.getvalue()


AWKWARD = {
    "a foot of totals": [CLEAN + "Total,3000000,3750000.00,3725000.50\nPrinted 2 Feb 2026\n"],
    "an unlabelled foot": [CLEAN + ",3000000,3750000.00,3725000.50\n"],
    "symbols, and months out of order": [
        'Period,Rounds,Staked,Paid\nJan-26,"900,000","$1,125,000","$1,121,000"\n'
        'November 2025,"1,000,000","$1,250,000","$1,244,000"\n'
        '12/2025,"1,100,000","$1,375,000","$1,360,000.50"\n'
    ],
    "German, in cp1252": [
        "period;rounds;staked;paid\n30.11.2025;1.000.000;1.250.000,00;1.244.000,00\n"
        "Dez 2025;1.100.000;1.375.000,00;1.360.000,50\nJänner 2026;900.000;1.125.000;1.121.000\n"
        "Summe;3.000.000;3.750.000,00;3.725.000,50\n".encode("cp1252")
    ],
    "other games, in merged cells": [
        "period,game,currency,rounds,staked,paid\n"
        "202511,Jacks or Better,USD,1000000,1250000,1244000\n,Starlight,USD,5,x,y\n"
        "202512,Starlight,USD,5,10,3\n,Jacks or Better,USD,1100000,1375000,1360000.5\n"
        "202601,jacks-or-better,USD,900000,1125000,1121000\n"
    ],
    "files that overlap": [CLEAN.rpartition("2026-01")[0], CLEAN.replace("2025-11", "Nov 2025")],
    "sites, and their sum": [
        "period,site,rounds,staked,paid\n2025-11,a,400000,500000,500000\n"
        "2025-11,b,600000,750000,744000\n2025-11,both,1000000,1250000,1244000\n"
        "2025-12,a,1100000,1375000,1360000.50\n2026-01,a,900000,1125000,1121000\n"
    ],
    "a quarter beside its months": [CLEAN + "Q4 2025,2100000,2625000,2604000.50\n"],
    "a game's own foot": [
        CLEAN.replace("period,", "period,game,")
        .replace("-11,", "-11,Jacks or Better,")
        .replace("-12,", "-12,,")
        .replace("-01,", "-01,,")
        + ",Jacks or Better,3000000,3750000.00,3725000.50\n"
    ],
    "subtotals, and a total at the top": [
        "period,rounds,staked,paid\nTotal,3000000,3750000,3725001\n"
        "2025-11,1000000,1250000.00,1244000.00\n2025-12,1100000,1375000.00,1360000.50\n"
        "2025 total,2100000,2625000,2604000.50\n2026-01,900000,1125000.00,1121000.00\n"
        "YTD,900000,1125000.00,1121000.00\n"
    ],
    "titles with numbers in them, and a note of two lines": [
        "Return report 7, page 1 of 1\nFrom,2025-11-01,To,2026-01-31\nLicence 039-R-319\n"
        + CLEAN.replace("paid\n", "paid,note\n").replace(".50", '.50,"Down for 3 hours,\n2 times"')
        + "Generated on 2026-02-02 09:00 by job 17\n"
    ],
    "totals above the header, and others under any label": [
        "Total paid,3725000.50\nIn all\n3000000,3750000\n"
        + CLEAN
        + "Insgesamt,3000000,3750000,3725000.50\nAverage,1000000,1250000,1241666.83\nRTP,,,99.33%\n"
        + "Values in this report are unaudited. All amounts in US dollars\n"
    ],
    "a month with no play": [CLEAN + "2026-02,0,0,0\n"],
    "a workbook": [workbook()],
    "JSON": [
        json.dumps(
            [
                dict(zip(CLEAN.split()[0].split(","), x.split(","), strict=True))
                for x in CLEAN.split()[1:]
            ]
        )
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", AWKWARD)
def test_an_export_reads_as_the_clean_file_does(monitor, kind):
    (clean,) = monitor(CLEAN).json["series"]
    run = monitor(*AWKWARD[kind])
    assert run.code == 0, run.err or run.json["findings"]
    (series,) = run.json["series"]
    assert run.json["periods"] == ["2025-11", "2025-12", "2026-01"]
    assert [x["paid_minor"] for x in series["periods"]] == [124400000, 136000050, 112100000]
    assert series["running"][-1]["rounds"] == 3_000_000
    assert series["running"][-1]["band"] == pytest.approx(clean["running"][-1]["band"])


def test_a_file_that_is_named_twice_counts_once(cardcert):
    Path("totals.csv").write_text(CLEAN)
    (series,) = cardcert("monitor", GAME, "totals.csv", "totals.csv", "--json").json["series"]
    assert series["running"][-1]["rounds"] == 3_000_000


def test_a_missing_month_narrows_the_pass(monitor):
    run = monitor(CLEAN.replace("2026-01", "2026-02"))
    assert (run.code, verdicts(run)["periods"]) == (0, "not_assessed")
    assert "No totals were judged for 2026-01." in run.json["headline"]


def test_a_mapping_that_the_message_suggests(monitor):
    text = "Month,Games,Turnover,Wins\n2026-01,1000000,125000000,124400000\n"
    refused = monitor(text)
    assert refused.code == 2
    mapping = json.loads(refused.err[refused.err.index("{") :])
    Path("map.json").write_text(json.dumps(mapping))
    in_cents = monitor(text, options=["--map", "map.json"])
    assert (in_cents.code, verdicts(in_cents)) == (3, {"stakes": "inconclusive"})
    Path("map.json").write_text(
        json.dumps(mapping | {"amounts": "minor", "constants": {"hands": 5}})
    )
    assert monitor(text, options=["--map", "map.json"]).code == 0


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["01/03/2026", "01/02/2026"], ["2026-02", "2026-03"]),
        (["03/01/2026", "02/01/2026"], ["2026-02", "2026-03"]),
        (["13/01/2026", "02/01/2026"], ["2026-01-02", "2026-01-13"]),
        (["2026M02", "2026 Jan", "mars 2026", "Apr '26"], [f"2026-0{x}" for x in "1234"]),
        (["Q1 2026", "2025-Q4"], ["2025-Q4", "2026-Q1"]),
        (["2026-W10", "Week 9 2026"], ["2026-W09", "2026-W10"]),
        (["Jan", "Dec", "November"], ["Nov", "Dec", "Jan"]),
        (["Month 10", "Month 9"], ["Month 9", "Month 10"]),
        (["10", "9"], ["9", "10"]),
        (["2026", "2025"], ["2025", "2026"]),
        (["46054", "2026-01-01 to 2026-01-31"], ["2026-01", "2026-02"]),
        (["25-12", "26-01"], ["2025-12", "2026-01"]),
        (["12/25", "01/26"], ["2025-12", "2026-01"]),
    ],
)
def test_periods_come_in_the_order_of_time(texts, labels):
    periods = as_months(periods_of(texts, Mapping(), "file").values())
    assert [x.label for x in sorted(periods.values())] == labels


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("1244000.00", "n.k.", 2, "paid: 'n.k.'"),
        ("1244000.00", "", 2, "paid: it is blank"),
        ("1244000.00", "-5", 2, "paid: '-5' is negative"),
        ("2025-12", "soon", 3, "names no period"),
        ("1360000.50", "-", 3, "a dash may mean"),
        ("2025-12,1100000,1375000.00,1360000.50", "2025-12 (late),TBC,TBC,TBC", 3, "no figures"),
        ("2025-12,1100000,1375000.00,1360000.50", "####,####,####,####", 3, "no figures"),
        ("2025-12,1100000,1375000.00,1360000.50", "Total,1100000,0,0", 3, "do not add up"),
        ("2025-12,1100000,1375000.00,1360000.50", "Total paid,3725000.50", 3, "do not add up"),
        ("2025-12", "9999-12-31", 3, "period: '9999-12-31' is no period"),
        ("1100000", "10.5", 3, "rounds: '10.5'"),
        ("1100000,1375000.00,1360000.50", ",,", 3, "no figures"),
        ("1100000,1375000.00,1360000.50", "1100000,0,0", 3, "No bets"),
        ("2025-12", "Total", 3, "do not add up"),
        ("2025-12", "", 3, "do not add up"),
        ("2025-12", "Dec", 3, "no year"),
    ],
)
def test_a_row_that_cannot_be_judged_is_named_and_the_rest_are_judged(
    monitor, old, new, line, cause
):
    run = monitor(CLEAN.replace(old, new))
    (left,) = (x for x in run.json["findings"] if x["verdict"] == "inconclusive")
    assert (run.code, left["line"], cause in left["message"]) == (3, line, True)
    assert len(run.json["series"][0]["periods"]) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("period,rounds,staked,paid\n9999-12-31,9,9,9\n", "'9999-12-31' is no period"),
        (CLEAN + "period,rounds,paid,staked\n2026-02,9,9,9\n", "line 5: another header"),
        ("period,rounds,staked,paid\n02/03/2026,9,9,9\n04/03/2026,9,9,9\n", "day or the month"),
        ("period,rounds,staked,paid\n", "no row of totals"),
        ("period,game,rounds,staked,paid\n2026-01,JoB 9/6,9,9,9\n", "--game"),
    ],
)
def test_bad_totals_are_refused_with_the_place(monitor, text, cause):
    run = monitor(text)
    assert run.code == 2
    assert cause in run.err


def months(rtp, more=""):
    rows = (f"2026-{x},10000000,12500000,{12_500_000 * rtp + x},{more}" for x in range(1, 7))
    return "period,rounds,staked,paid,stake,hands\n" + "\n".join(rows) + "\n"


@pytest.mark.parametrize(
    ("rtp", "expected", "code", "too_little", "too_much"),
    [
        (0.995, None, 0, "pass", "pass"),
        (0.95, None, 3, "inconclusive", "pass"),
        (0.95, "95", 0, "pass", "pass"),
        (0.95, "98%", 1, "fail", "pass"),
        (0.99, "95", 3, "pass", "inconclusive"),
        (0.70, None, 3, "inconclusive", "pass"),
        (1.01, None, 1, "pass", "fail"),
    ],
)
def test_where_players_choose(monitor, rtp, expected, code, too_little, too_much):
    run = monitor(months(rtp, "0.25,5"), options=["--expected-rtp", expected] if expected else [])
    assert run.code == code
    assert verdicts(run) == {"too_little.base": too_little, "too_much.base": too_much}


def test_a_fall_is_named_and_a_steady_shortfall_is_none(monitor):
    header, *steady = months(0.97, "0.25,5").splitlines()
    falling = [header, *steady[:3], *months(0.94, "0.25,5").splitlines()[4:], ""]
    run = monitor("\n".join(falling))
    assert (run.code, verdicts(run)["too_little.base"]) == (3, "inconclusive")
    words = "it was 97.00% from 2026-01 to 2026-03, and 94.00% from 2026-04 to 2026-06"
    assert words in run.json["headline"]
    assert "fallen" not in monitor(months(0.94, "0.25,5")).json["headline"]


def test_a_shortfall_takes_in_every_period_that_shows_it(monitor):
    rtps = (0.97, 0.97, 0.90, 0.90, 0.90, 0.95)
    rows = [months(rtp, "0.25,5").splitlines()[month] for month, rtp in enumerate(rtps, start=1)]
    text = "\n".join(["period,rounds,staked,paid,stake,hands", *rows, ""])
    worst = monitor(text, options=["--expected-rtp", "97"]).json["series"][0]["worst_below"]
    assert (worst["first"], worst["last"]) == ("2026-03", "2026-06")


def games(*names):
    """CLEAN, with a name for each of its months, and then the same months of any further game."""
    header, *rows = CLEAN.splitlines()
    lines = [f"{name},{rows[at % 3]}" for at, name in enumerate(names)]
    return "\n".join([f"game,{header}", *lines, ""])


@pytest.mark.parametrize(
    ("other", "code", "with_the_name"),
    [
        (["Jacks or Better", "Tens or Better"], 0, 0),
        (["Jacks or Better", "Total Eclipse"], 0, 0),
        (["Jacks or Better", "Jacks or Better (mobile)"], 3, 0),
        (["Jacks or Better", "Jakcs or Better"], 3, 0),
        (["Jacks or Better", "Jacks or Better Deluxe"], 0, 0),
        (["Jacks or Better", "Mobile Jacks or Better"], 3, 0),
        (["JoB"], 3, 0),
        (["NULL"], 3, 3),
        (["#N/A"], 3, 3),
    ],
)
def test_another_name_is_never_taken_for_the_game(monitor, other, code, with_the_name):
    text = games("Jacks or Better", "jacks-or-better", *other)
    run = monitor(text)
    assert run.code == code
    assert len(run.json["series"][0]["periods"]) == 2 + (other[0] == "Jacks or Better")
    assert monitor(text, options=["--game", "Jacks or Better"]).code == with_the_name


def test_a_share_is_not_taken_for_a_percentage(monitor):
    assert monitor(CLEAN, options=["--expected-rtp", "0.96"]).code == 2


def test_a_changed_pay_moves_what_is_due(monitor):
    assert monitor(months(0.995, "0.25,5")).code == 0
    assert monitor(months(0.995, "0.25,5"), options=["--pay", "flush=4"]).code == 1


@pytest.mark.parametrize("stake", ["0.25", "$1.25"])
def test_a_stake_is_of_a_coin_or_of_the_round_and_narrows_the_band(monitor, stake):
    (known,), (unknown,) = (monitor(months(0.99, x)).json["series"] for x in (f"{stake},5", ","))
    assert (known["narrowed_by"], unknown["narrowed_by"]) == ([], ["stake", "hands"])
    assert known["detectable_rtp_gain"] < unknown["detectable_rtp_gain"]


def test_one_stake_that_pays_too_little_is_found_among_others(monitor):
    rows = "".join(
        f"2026-{x},Pair Plus,5,4000000,20000000,{19_536_000 + x}\n"
        f"2026-{x},Pair Plus,100,20000,2000000,{1_500_000 + x}\n"
        f"2026-{x},Pair Plus,50,4000000,200000000,{195_360_000 + x}\n"
        for x in range(1, 4)
    )
    assert spec("three-card-poker").pay_tables["pair_plus"][-2].pay == 4
    run = monitor(f"period,wager,stake,rounds,staked,paid\n{rows}", game="three-card-poker")
    failed = [x["evidence"]["series"] for x in run.json["findings"] if x["verdict"] == "fail"]
    assert failed == ["Pair plus at $100.00"]


@pytest.mark.parametrize(
    ("row", "finding", "verdict"),
    [
        ("2026-01,,20,25,10", "too_much.base", "inconclusive"),
        ("2026-01,insurance,20000,25000,24000", "wagers", "inconclusive"),
        ("2026-01,,20000,€25000,€24000", "currency", "inconclusive"),
    ],
)
def test_what_shows_nothing_is_no_pass(monitor, row, finding, verdict):
    run = monitor(f"period,wager,rounds,staked,paid\n{row}\n")
    assert (run.code, verdicts(run)[finding]) == (3, verdict)


def pair_plus(*rows):
    """Each row is a period, its rounds and its return. The sheet's return is 97.68%."""
    lines = [
        f"{x},Pair Plus,5,{rounds},{5 * rounds},{5 * rounds * rtp:.0f}" for x, rounds, rtp in rows
    ]
    return "\n".join(["period,wager,stake,rounds,staked,paid", *lines, ""])


JANUARY, FEBRUARY, MARCH = ((f"2026-0{x}", 400_000, 0.9768 + x / 10**5) for x in (1, 2, 3))
UNLUCKY = pair_plus(("2026-01", 400_000, 0.961))
OVERLAPS = {
    "a short quarter whose March is not given": (
        [pair_plus(JANUARY, FEBRUARY, ("Q1 2026", 1_200_000, 0.67))],
        "fail",
    ),
    "a fair quarter whose March is not given": (
        [pair_plus(JANUARY, FEBRUARY, ("Q1 2026", 1_200_000, 0.9768))],
        "inconclusive",
    ),
    "a quarter at odds with its months": (
        [pair_plus(JANUARY, FEBRUARY, MARCH, ("Q1 2026", 1_200_000, 0.67))],
        "inconclusive",
    ),
    "a quarter and a year that were rounded": (
        [
            pair_plus(
                JANUARY, FEBRUARY, MARCH, *((x, 1_200_000, 0.9768202) for x in ("Q1 2026", "2026"))
            )
        ],
        "pass",
    ),
    "a month and its last day": ([pair_plus(MARCH, ("2026-03-31", 13_000, 0.97))], "inconclusive"),
    "an unlucky month": ([UNLUCKY], "pass"),
    "that month and its correction": (
        [UNLUCKY, pair_plus(("2026-01", 400_000, 0.96101))],
        "inconclusive",
    ),
    "that month again, with late rounds": (
        [UNLUCKY, pair_plus(("2026-01", 400_100, 0.961))],
        "inconclusive",
    ),
    "one month twice in a file": (
        [pair_plus(JANUARY, ("2026-01", 300_000, 0.975))],
        "inconclusive",
    ),
    "a week and its days": (
        [pair_plus(("2026-W02", 400_000, 0.977), ("2026-01-07", 60_000, 0.97))],
        "inconclusive",
    ),
    "a last figure cut short": ([pair_plus(JANUARY, FEBRUARY)[:-3]], "inconclusive"),
    "a last figure that is whole": ([pair_plus(JANUARY, ("2026-02", 400_000, 0.01))], "fail"),
    "a short month with no line break": (
        [pair_plus(JANUARY, ("2026-02", 400_000, 0.9))[:-1]],
        "fail",
    ),
}


@pytest.mark.parametrize("kind", OVERLAPS)
def test_no_verdict_rests_on_a_guess_about_the_rows(monitor, kind):
    files, verdict = OVERLAPS[kind]
    run = monitor(*files, game="three-card-poker")
    assert run.json["verdict"] == verdict
    assert verdict != "inconclusive" or verdicts(run)["rows"] == "inconclusive"


@pytest.mark.parametrize(
    ("same_period", "code", "rounds"),
    [(None, 3, None), ("add", 0, 801_000), ("replace", 1, 401_000)],
)
def test_only_the_user_says_whether_two_files_add_up(monitor, same_period, code, rounds):
    Path("map.json").write_text(json.dumps({"same_period": same_period}))
    files = pair_plus(("2026-01", 400_000, 0.995)), pair_plus(("2026-01", 401_000, 0.945))
    run = monitor(
        *files, options=["--map", "map.json", "--out", "chart.pdf"], game="three-card-poker"
    )
    judged = [series["running"][-1]["rounds"] for series in run.json["series"]]
    assert (run.code, judged) == (code, [rounds] if rounds else [])
    assert same_period or '"same_period"' in run.json["findings"][0]["remedy"]


@pytest.mark.parametrize(
    ("header", "one", "other", "code"),
    [("Brand", "a", "b", 0), ("site", "a", "a", 3), ("note", "", "corrected", 3)],
)
def test_rows_of_one_period_add_up_only_if_their_sites_differ(monitor, header, one, other, code):
    top, *rows = pair_plus(JANUARY, ("2026-01", 300_000, 0.975)).splitlines()
    text = f"{top},{header}\n{rows[0]},{one}\n{rows[1]},{other}\n"
    assert monitor(text, game="three-card-poker").code == code


def test_files_of_different_stakes_need_no_word_from_the_user(monitor):
    at_ten = "period,wager,stake,rounds,staked,paid\n2026-01,pair_plus,10,400000,4000000,3907200\n"
    run = monitor(pair_plus(JANUARY), at_ten, game="three-card-poker")
    assert (run.code, run.json["series"][0]["running"][-1]["rounds"]) == (0, 800_000)


def test_the_terminal_and_the_pdf(cardcert):
    Path("totals.csv").write_text(months(1.02, "0.25,5"))
    run = cardcert("monitor", GAME, "totals.csv", "--out", "chart.pdf")
    text = " ".join(page.extract_text() for page in PdfReader("chart.pdf").pages)
    assert run.code == 1
    for shown in (run.out, text):
        assert all(x in shown for x in ("Too much was paid on the base game", "102.00%", "2026-06"))
    assert cardcert("monitor", GAME, "totals.csv", "--out", "chart.pdf").code == 2
    assert cardcert("monitor", GAME, "totals.csv", "--out", "chart.pdf", "--overwrite").code == 1
