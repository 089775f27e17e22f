"""The words of `--game`, which may be written with Windows paths on any system."""

import re
import shlex
import sys

_QUOTED_OR_ESCAPED = re.compile(
    r"""
      ' [^']* '
    | " (?: \\. | [^"\\] )* "
    | \\ [^\w.]
    """,
    re.VERBOSE | re.DOTALL,
)


def words_of(command: str) -> list[str]:
    """As a POSIX shell would split it, but that a Windows path keeps its backslashes."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32" or _has_a_windows_path(command):
        lexer.escape = ""
    return list(lexer)


def _has_a_windows_path(command: str) -> bool:
    """Nobody escapes a letter, a digit or a dot, so a backslash before one is part of a path."""
    return "\\" in _QUOTED_OR_ESCAPED.sub("", command)
