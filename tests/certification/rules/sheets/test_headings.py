import pytest

from certification.rules.sheets.headings import needs_no_rule

HEADINGS = """
    How to play; PAY TABLE; 3. Betting; 2.1 Game Flow; B - Game Play; ## Return to player (RTP)
    Ante pays; Dealer Rules; Winning Hands:; • Payout; Technical issues; Errors and faults; Extras
    Pay table (coins)  1  2  3  4  5; Hand | 1 coin | 2 coins | 3 coins; Hand | 1-4 coins | 5 coins
    Page 2 of 3; ---------; Wild 5 Bonus; Bet limits; Double Up; Frequently asked questions
    Responsible Gaming; Disconnection policy; Good to know; Wild Cards; 1 Introduction
"""
STATEMENTS = """
    The house keeps 30% of every win; THE HOUSE KEEPS THIRTY PERCENT; House Keeps Half; Wins halved
    House Commission Applies; Dealer wins ties; House wins; Ties lose; Tie pays double; Aces low
    Deuces wild; No payouts on Sundays; Jackpot resets; Malfunction voids play; Maximum win £500
    Jacks or better 1 2 3 4 5; Any picture pair 1 2 3 4 5; 10 Hands Maximum; Jackpot on maximum bet
    Winnings taxed; Two decks; Bet 1 to 5 coins; Bonus expires; Wins forfeited; Rules apply.
"""


def each(text):
    return [line.strip() for line in text.replace("\n", ";").split(";") if line.strip()]


def among_others(line):
    return needs_no_rule(["A game", "It has rules.", "", line, "It has more."], 3, "A game")


@pytest.mark.parametrize("line", each(HEADINGS))
def test_a_heading_needs_no_rule(line):
    assert among_others(line)


@pytest.mark.parametrize("line", each(STATEMENTS))
def test_a_statement_needs_one_however_it_is_dressed(line):
    assert not among_others(line)
    assert not among_others(f"# {line.title()}")


@pytest.mark.parametrize(
    ("title", "is_only_a_title"),
    [
        ("Acme Studios - Jacks or Better 9/6", True),
        ("Multi-hand Deuces Wild (Video Poker)", True),
        ("The house keeps a third of every win", False),
    ],
)
def test_the_first_line_may_name_the_game_and_do_no_more(title, is_only_a_title):
    assert needs_no_rule([title, "It has rules."], 0, title) == is_only_a_title
