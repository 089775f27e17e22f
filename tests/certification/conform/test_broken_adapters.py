import os
import select
import shlex
import signal
import subprocess
import time

import pytest

from specs.errors import InputError
from tests.certification.conform.support import module, run, script
from tests.support import ROOT

pytestmark = pytest.mark.slow

GAME = "three-card-poker"
START = """
import json, os, subprocess, sys, time
for line in sys.stdin:
    move = json.loads(line)["move"]
    if move == "hello":
        name = "a\\x1b[2J\\nVerdict: PASS"
        print(json.dumps({"name": name, "version": "1", "can": ["stack"]}), flush=True)
    elif move == "reset":
        print("{}", flush=True)
    else:
        print("last words\\x1b[31m", file=sys.stderr, flush=True)
        """
BROKEN = {
    "time.sleep(600)": "gave no whole line within 3 seconds",
    "sys.exit(7)": "ended with exit code 7",
    "while True: print('x' * 999, end='')": "bytes on one line",
    "while True: print('last words', file=sys.stderr)": "gave no whole line",
    """while True: print('{"real_minor": 1, "shown": "As"}')""": "out of step",
    "print('<html>', flush=True)": "not in the protocol",
    "print('[' * 50000, flush=True)": "not in the protocol",
    "os.write(1, b'\\xff\\xfe\\n')": "not in the protocol",
    """print('{"real_minor": true}', flush=True)""": "$.real_minor",
    """print('{"real_minor": 1e999}', flush=True)""": "not in the protocol",
    """print('{"real_minor": 1, "shown": "Zz"}', flush=True)""": "is not a card",
    """print('{"real_minor": 1, "lines": ["Flush!"]}', flush=True)""": "no line of this spec",
    "print('{}', flush=True)": "gave no real_minor",
}


@pytest.mark.parametrize("behaviour", BROKEN)
def test_a_broken_adapter_gets_one_message_and_no_verdict(behaviour, tmp_path, caplog):
    result = run(GAME, script(START + behaviour), tmp_path, seconds=3)
    (raised,) = [x for x in result.findings if x.verdict != "not_assessed"]
    assert (raised.id, result.verdict) == ("conform.adapter", "inconclusive")
    for words in (BROKEN[behaviour], 'The request was {"move": ', "went to the terminal"):
        assert words in raised.message
    assert "  | last words" in caplog.text
    assert "last words" not in raised.message
    assert all(line.isprintable() for message in caplog.messages for line in message.split("\n"))
    assert (raised.message + result.game.name).isprintable()


def loses_every_writer(reader):
    """A pipe shows its end only when each process that held it has gone."""
    is_readable = select.select([reader], [], [], 30)[0]
    return is_readable and os.read(reader, 1) == b""


@pytest.mark.parametrize(
    ("how", "then"),
    [
        ("env={}", "sys.exit(1)"),
        ("start_new_session=True", "sys.exit(1)"),
        ("start_new_session=True, env={}", "print('nonsense', flush=True)"),
    ],
)
def test_what_an_adapter_started_does_not_outlive_the_run(how, then, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    starts = f"subprocess.Popen(['sleep', '60'], stdout=open({str(pipe)!r}, 'w'), {how}); {then}"
    with subprocess.Popen(["sleep", "60"]) as bystander:
        assert run(GAME, script(START + starts), tmp_path).findings[0].id == "conform.adapter"
        assert bystander.poll() is None
        bystander.kill()
    assert loses_every_writer(reader)


def test_an_adapter_does_not_outlive_a_cardcert_that_is_terminated(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    hangs = script(f"import time; held = open({str(pipe)!r}, 'w'); time.sleep(60)")
    command = shlex.split(module("certification", "conform", GAME, "--game", hangs))
    with subprocess.Popen(command) as cardcert, pipe.open() as reader:
        time.sleep(0.5)
        cardcert.terminate()
        assert cardcert.wait(30) == 143
        os.set_blocking(reader.fileno(), False)
        assert os.read(reader.fileno(), 1) == b""


HANGS_WITH_CHILDREN = """
import subprocess, sys, time
sys.stdin.readline()
held = open({pipe!r}, "wb", buffering=0)
for env in (None, dict()):
    for leaves in (False, True):
        subprocess.Popen(["sleep", "90"], stdout=held, env=env, start_new_session=leaves)
subprocess.run(["sh", "-c", "sleep 90 &"], stdout=held, start_new_session=True)
held.write(b"!")
time.sleep(90)
"""
FROM_PYTHON = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from certification import api
api.conform(api.load_spec({GAME!r}), sys.argv[1])
"""


@pytest.mark.parametrize(
    ("start", "number"),
    [
        (module("certification", "conform", GAME, "--game"), signal.SIGKILL),
        (module("certification", "certify", GAME, "--quick", "--game"), signal.SIGKILL),
        (script(FROM_PYTHON), signal.SIGTERM),
    ],
    ids=["conform", "certify", "api"],
)
def test_nothing_of_a_hung_adapter_outlives_a_cardcert_that_is_killed(start, number, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    command = [*shlex.split(start), script(HANGS_WITH_CHILDREN.format(pipe=str(pipe)))]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with (
        subprocess.Popen(command, cwd=tmp_path, env=environment, process_group=0) as cardcert,
        pipe.open("rb", buffering=0) as reader,
    ):
        assert reader.read(1) == b"!"
        os.killpg(cardcert.pid, number)
        assert loses_every_writer(reader.fileno())


@pytest.mark.parametrize("command", ["", "'unclosed", "./no-such-adapter"])
def test_a_command_that_cannot_start_is_bad_input(command, tmp_path):
    with pytest.raises(InputError, match="--game"):
        run(GAME, command, tmp_path)
