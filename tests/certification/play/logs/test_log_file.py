import errno
import os
import sys
from types import SimpleNamespace

import pytest

from certification.play.logs.writing.log_file import sync_file

F_FULLFSYNC = 51


def calls_on_macos(monkeypatch, failure=None):
    calls = []

    def fcntl(descriptor, command):
        calls.append(command)
        if failure:
            raise OSError(failure, os.strerror(failure))

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC=F_FULLFSYNC))
        patch.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
        sync_file(3)
    return calls


def test_macos_is_told_to_empty_the_drives_cache(monkeypatch):
    assert calls_on_macos(monkeypatch) == [F_FULLFSYNC]


def test_a_disk_that_has_no_way_to_do_that_is_synced_as_far_as_it_can_be(monkeypatch):
    assert calls_on_macos(monkeypatch, errno.ENOTSUP) == [F_FULLFSYNC, "fsync"]


def test_a_disk_that_fails_is_not_taken_for_one_that_has_no_way(monkeypatch):
    with pytest.raises(OSError, match=os.strerror(errno.EIO)):
        calls_on_macos(monkeypatch, errno.EIO)
