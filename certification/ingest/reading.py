"""One pass over a command's inputs, which accounts for every file."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from certification.core.account import Account
from certification.core.identity import FileIdentity
from certification.core.wording import counted, cut, listed
from certification.ingest.archives import Archive, archive_in, name_of
from certification.ingest.file_names import is_among, is_bookkeeping, printable
from certification.ingest.inputs import File, Inputs
from certification.ingest.mapping import Mapping
from certification.ingest.remarks import could_hold_data
from certification.ingest.rows import NoTableError
from certification.ingest.source import Allowance, Source
from specs.errors import InputError

_Read = TypeVar("_Read")
Reader = Callable[[Source, Account], Iterator[_Read]]
"""It gives nothing for a file that has no rows."""

_PREVIEW = 10_000


class Reading:
    def __init__(self, inputs: Inputs, mapping: Mapping, account: Account, rows: str) -> None:
        """`rows` is the word for what the files should hold."""
        self._inputs, self.mapping, self.account, self._rows = inputs, mapping, account, rows
        self.identities: list[FileIdentity] = []
        """The file that is being read will be the next."""
        self.encodings: list[str] = []
        """For each of those: how its text was read, unless that goes without saying."""
        self._left_out: list[str] = []
        self._passed_over: list[str] = []
        self._without_rows: list[str] = []
        self._only_headers: list[str] = []
        """The files that have the right columns, and no rows under them."""
        self._errors: list[NoTableError] = []
        self.has_rows = False
        """Whether any file has had some so far."""
        self._bytes_done = 0
        self._open: tuple[File, Source] | None = None

    @property
    def bytes_read(self) -> int:
        """As they are stored, so a member of a zip file counts for its packed size."""
        if self._open is None:
            return self._bytes_done
        file, source = self._open
        share = file.size / source.size if source.size else 1
        return self._bytes_done + round(source.bytes_read * share)

    def through(self, reader: Reader[_Read]) -> Iterator[_Read]:
        for path, files in self._inputs.groups:
            # Each of many small files could otherwise unpack to all that one is allowed.
            allowance = Allowance(path, sum(file.size for file in files))
            if not files:
                self._passed_over.append(printable(f"{Path(path).name}/"))
            yield from self._each(files, reader, allowance)
        self._account_for_the_rest()

    def _each(
        self, files: list[File], reader: Reader[_Read], allowance: Allowance
    ) -> Iterator[_Read]:
        for file in files:
            done = self._bytes_done + file.size
            if is_among(file.name, self.mapping.leave_out):
                self._left_out.append(printable(file.name))
                if file.was_named:
                    with self._source(file, allowance) as source:
                        self._identify(source)
            elif not file.was_named and self._is_no_data(file, reader, allowance):
                self._passed_over.append(printable(file.name))
            else:
                allowance.spend(file.unpacked_size or 0)
                with self._source(file, allowance) as source:
                    if archive := archive_in(source):
                        yield from self._of_an_archive(file, source, archive, reader)
                    else:
                        yield from self._of_a_file(file, source, reader)
            self._bytes_done, self._open = done, None

    def _of_an_archive(
        self, file: File, source: Source, archive: Archive, reader: Reader[_Read]
    ) -> Iterator[_Read]:
        if file.unpacked_size is not None:
            raise InputError(
                f"{file.path} is a zip file within a zip file. Unpack the outer one first, or name"
                ' this one under "leave_out" in a mapping file.'
            )
        whole = source.identity()
        source.allowance.packed_bytes = max(source.allowance.packed_bytes, whole.bytes)
        members, times_named = [], Counter[str]()
        for member in archive.members(
            lambda name: is_among(f"{file.name}/{name}", self.mapping.leave_out), whole.bytes
        ):
            times_named[name := name_of(member)] += 1
            name += f" ({times_named[name]})" if times_named[name] > 1 else ""
            path, opened = f"{file.path}/{name}", partial(archive.opened, member)
            size = member.compress_size * file.size // max(whole.bytes, member.compress_size)
            members.append(File(path, f"{file.name}/{name}", size, opened, False, member.file_size))
        if file.was_named:
            self.account.note(f"{whole.name} has {whole.bytes:,} bytes, SHA-256 {whole.sha256}.")
        if not members:
            self._passed_over.append(whole.name)
        yield from self._each(members, reader, source.allowance)

    def _of_a_file(self, file: File, source: Source, reader: Reader[_Read]) -> Iterator[_Read]:
        self._open, has_rows = (file, source), False
        preview = source.preview()
        try:
            for read in reader(source, self.account):
                has_rows = self.has_rows = True
                yield read
        except NoTableError as error:
            if file.was_named or has_rows:
                raise
            self._errors.append(error)
            self._without_rows.append(source.label)
            # A gap in the other files may be of rows that this one holds, a byte to a row at most.
            if preview is None or could_hold_data([preview[:_PREVIEW]]):
                self.account.rows_unjudged += source.size or 0
        else:
            if not (has_rows or file.was_named):
                self._only_headers.append(source.label)
        self._identify(source)

    def _identify(self, source: Source) -> None:
        self.identities.append(source.identity())
        self.encodings.append(source.encoding_taken)

    def _is_no_data(self, file: File, reader: Reader[Any], allowance: Allowance) -> bool:
        """Its name is not enough, since rows could be kept under any name."""
        if not is_bookkeeping(file.name) or file.name.endswith("/"):
            return file.name.endswith("/")
        with self._source(file, allowance) as source:
            try:
                return not archive_in(source) and next(reader(source, Account("")), None) is None
            except NoTableError:
                return True

    @contextmanager
    def _source(self, file: File, allowance: Allowance) -> Iterator[Source]:
        size, encoding = file.unpacked_size or file.size or None, self.mapping.encoding
        with file.opened() as stored:
            source = Source(stored, file.path, size, encoding, printable(file.name), allowance)
            with closing(source):
                yield source

    def _account_for_the_rest(self) -> None:
        if self._errors and not self.has_rows:
            # The longest says the most: it is of a table that only lacks a mapping.
            raise max(self._errors, key=lambda error: len(str(error)))
        if not (self.identities or self._left_out):
            given = listed(path for path, _ in self._inputs.groups)
            raise InputError(f"There is no file of {self._rows} in {given}.")
        if self._left_out:
            self.account.note(f"Left out {listed(self._left_out)}, as the mapping file says.")
        if self._passed_over:
            self.account.note(f"Passed over as no data: {listed(self._passed_over, most=4)}.")
        if not self.has_rows:
            self._without_rows += self._only_headers
        elif self._only_headers:
            # Such a file hides no more than one that was never sent, and it excuses no gap.
            empty = listed((cut(name, 200) for name in self._only_headers), most=6)
            self.account.note(f"Passed over, with the right columns and no rows: {empty}.")
        if names := self._without_rows:
            self.account.ask(
                f"No {self._rows} could be found in {counted(len(names), 'file')}:"
                f" {listed((cut(name, 200) for name in names), most=6)}.",
                f"{self.mapping.asking_for('leave_out')}, to name a file that holds none."
                " Otherwise give that file by itself, to see why it is not read.",
            )
