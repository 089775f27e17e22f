import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certification.conform.command import words_of


@pytest.mark.parametrize("platform", ["linux", "win32"])
@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\games\new\adapter.exe --fast", [r"C:\games\new\adapter.exe", "--fast"]),
        (r"..\.venv\Scripts\python a.py", [r"..\.venv\Scripts\python", "a.py"]),
        (r"\\rig\share\a.exe --in C:\logs\ -v", [r"\\rig\share\a.exe", "--in", "C:\\logs\\", "-v"]),
        (r'"C:\Program Files\a.exe" #1', [r"C:\Program Files\a.exe", "#1"]),
        (r'py --rig="\\rig\a b" bin\a.py', ["py", r"--rig=\\rig\a b", r"bin\a.py"]),
    ],
)
def test_a_windows_path_keeps_its_backslashes(command, words, platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert words_of(command) == words


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"my\ adapter\ \(1\) a\\b", ["my adapter (1)", r"a\b"]),
        (r'python -c "print(\"a\n\")"', ["python", "-c", r'print("a\n")']),
        (r"it\'s 'C:\games'", ["it's", r"C:\games"]),
    ],
)
def test_a_shell_s_escapes_keep_their_meaning(command, words, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert words_of(command) == words


@given(st.lists(st.text("a.\\'\" #\n"), min_size=1))
def test_words_that_were_quoted_come_back(words):
    assert words_of(shlex.join(words)) == words
