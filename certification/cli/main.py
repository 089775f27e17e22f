"""The `cardcert` command."""

import gc
import os
import sys
import traceback
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from certification.cli import (
    audit,
    cases,
    certify,
    conform,
    evidence,
    hand,
    logs,
    math,
    monitor,
    play,
    review,
    rng,
    selftest,
    simulate,
    spec,
)
from certification.cli.terminal import prepare_streams, say, tell
from certification.cli.trouble import naming_trouble, stopping_on_signals
from specs.errors import InputError

_BAD_INPUT = 2
_OUR_FAULT = 70  # not 1, which would read as a verdict


class _Commands(TyperGroup):
    def make_context(self, *args: Any, **kwargs: Any) -> Any:
        with naming_trouble():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: Any) -> Any:
        with naming_trouble():
            return super().invoke(ctx)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, its_args = super().resolve_command(ctx, args)
        if command is not None:
            _refuse_repeated_options(command, its_args, ctx)
        return name, command, its_args


def _refuse_repeated_options(command: Any, args: list[str], parent: Any) -> None:
    """typer would keep the last value of each, and drop the others without a word."""
    parser = command.make_parser(typer.Context(command, parent, resilient_parsing=True))
    _, _, given = parser.parse_args(args.copy())
    for option, times in Counter(given).items():
        if times > 1 and not (option.multiple or option.is_flag):
            raise InputError(
                f"{option.opts[0]} takes one value, and was given {times} times. Give it once."
            )


app = typer.Typer(
    cls=_Commands,
    help="Certify casino card games: rules, exact maths, shuffles, logs and a PDF report.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(certify.certify)
app.command()(review.review)
app.command()(evidence.report)
app.command()(evidence.verify)
app.command()(math.math)
app.command()(hand.hand)
app.command()(simulate.simulate)
app.command()(play.play)
app.command()(logs.replay)
app.command()(logs.recover)
app.command()(logs.void)
app.command()(audit.audit)
app.command()(monitor.monitor)
app.command()(cases.cases)
app.command()(conform.conform)
app.command()(selftest.selftest)
app.add_typer(rng.app, name="rng", cls=_Commands)
app.add_typer(spec.app, name="spec", cls=_Commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"cardcert {version('cardcert')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # Importing numba makes so many objects that the usual collections cost a quarter of a second.
    gc.set_threshold(200_000)
    # Our matrices are small, and idle BLAS threads would spin on the cores that workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        prepare_streams()
        with stopping_on_signals():
            app(prog_name="cardcert")
    except InputError as error:
        tell(f"cardcert: {error}")
        sys.exit(_BAD_INPUT)
    except Exception:
        traceback.print_exc()
        tell("cardcert: this is a fault in cardcert, not a verdict.")
        sys.exit(_OUR_FAULT)
    finally:
        gc.freeze()  # The collection that Python makes as it exits would cost as much again.
