"""Run a command that opens the table, with no terminal, and leave as soon as it is drawn."""

import sys
from functools import partialmethod


async def leave(pilot):
    await pilot.pause()
    pilot.app.exit()


if __name__ == "__main__":
    from textual.app import App

    from certification.cli.main import main

    App.run = partialmethod(App.run, headless=True, size=(120, 40), auto_pilot=leave)
    sys.stdin.isatty = sys.stdout.isatty = lambda: True
    main()
