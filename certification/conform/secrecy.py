"""Keeps the signing password from a supplier's adapter, which could print it into a report."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_PASSWORD = "CARDCERT_SIGN_PASSWORD"


def environment_without_secrets() -> dict[str, str]:
    """The rest is passed on, since an adapter may need its paths, proxies or own credentials."""
    secrets = _secret_variables()
    return {name: value for name, value in os.environ.items() if name not in secrets}


@contextmanager
def password_withdrawn() -> Iterator[str | None]:
    """Gives the password, and meanwhile leaves it in no environment that a child could read."""
    secrets = _secret_variables()
    for name in secrets:
        _blank_the_original(name)
        del os.environ[name]
    try:
        yield secrets.get(_PASSWORD)
    finally:
        os.environ.update(secrets)


def _secret_variables() -> dict[str, str]:
    """A build server often holds the same password under a name of its own."""
    password = os.environ.get(_PASSWORD)
    return {
        name: value
        for name, value in os.environ.items()
        if name == _PASSWORD or (password and value == password)
    }


def _blank_the_original(name: str) -> None:
    """`ps` and /proc show the text that a process started with, even of a variable it deletes."""
    if sys.platform != "win32":
        import ctypes

        getenv = ctypes.CDLL(None).getenv
        getenv.restype = ctypes.c_void_p
        if address := getenv(os.fsencode(name)):
            ctypes.memset(address, 0, len(ctypes.string_at(address)))
