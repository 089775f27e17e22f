"""Plays live until it is killed, printing each payment once it has been acknowledged."""

import sys
from itertools import count
from pathlib import Path

from certification.play.players import RandomPlayer
from game.families.video_poker.model import Draw
from game.money import Paid
from tests.certification.play.logs.support import ROYAL, seated
from tests.support import spec

log, player = Path(sys.argv[1]), sys.argv[2]
session = seated(log, player, deposit_minor=10**10)
explorer = RandomPlayer(spec("deuces-wild"), player)
session.resume()
for moves in count():
    state = session.seat.state
    if state.phase == "idle" and moves % 5 == 0:
        session.stack = ROYAL
    royal = state.phase == "holding" and state.dealt == ROYAL
    outcome = session.play(Draw(ROYAL) if royal else explorer(state))
    for event in outcome.events:
        if isinstance(event, Paid):
            sys.stdout.write(f"{outcome.round} {event.amount_minor}\n")
            sys.stdout.flush()
