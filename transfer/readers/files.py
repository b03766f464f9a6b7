"""Opening an export: plain, gzipped or zipped, under any name, and within limits."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePosixPath
from typing import IO, Any, cast

from core.refusals import BadInput

MAX_FILE_BYTES = 4_000_000_000
MAX_RECORD_BYTES = 10_000_000
# Real exports pack about 5 to 1 and generated ones 50 to 1; deflate stops at 1,032.
MAX_PACKING = 200
CHUNK_BYTES = 1 << 16


class Meter(io.RawIOBase):
    """Counts the unpacked bytes, so that neither a file nor one record of it grows unbounded."""

    def __init__(self, packed: IO[bytes], size: int, unpacked: IO[bytes]) -> None:
        self.packed, self.size, self.unpacked = packed, size, unpacked
        self.position = self.record_start = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.unpacked.read(len(buffer))
        self.position += len(data)
        check_size(self.position)
        if self.position > MAX_RECORD_BYTES + MAX_PACKING * self.packed.tell():
            raise BadInput(
                "file_too_large",
                f"The file unpacks to more than {MAX_PACKING} times its size, as no export does.",
            )
        if self.position - self.record_start > MAX_RECORD_BYTES:
            raise BadInput(
                "record_too_large",
                f"The file has a record larger than {MAX_RECORD_BYTES // 10**6} MB.",
            )
        buffer[: len(data)] = data
        return len(data)


class Source(io.BufferedReader):
    """The unpacked bytes of an export."""

    def __init__(self, meter: Meter) -> None:
        super().__init__(meter, CHUNK_BYTES)
        self.meter = meter
        self.head = self.peek(CHUNK_BYTES)

    def end_record(self) -> None:
        """Say that what has been read so far is no longer held in memory."""
        self.meter.record_start = self.meter.position

    @property
    def share_read(self) -> float:
        return self.meter.packed.tell() / self.meter.size


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadInput(
            "file_too_large", f"The file holds more than {MAX_FILE_BYTES // 10**9} GB, unpacked."
        )


def cut_short(where: str = "") -> BadInput:
    return BadInput("truncated_file", f"The file is truncated{where}. Download or export it again.")


@contextmanager
def open_source(file: IO[bytes]) -> Iterator[Source]:
    size = file.seek(0, io.SEEK_END)
    check_size(size)
    try:
        with ExitStack() as stack:
            inner = file
            if _starts_with(inner, b"PK\x03\x04"):
                inner = stack.enter_context(_open_member(zipfile.ZipFile(inner)))
            # Twice, as a server may compress a download that is gzipped already.
            for _ in range(2):
                if _starts_with(inner, b"\x1f\x8b"):
                    inner = cast("IO[bytes]", stack.enter_context(gzip.open(inner)))
            yield Source(Meter(file, size, inner))
    except EOFError as error:
        raise cut_short() from error
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
        raise BadInput("bad_archive", f"The archive is damaged or truncated: {error}.") from error
    except UnicodeError as error:
        raise BadInput(
            "bad_encoding", f"The file is truncated, or not saved as UTF-8: {error}."
        ) from error


def _starts_with(file: IO[bytes], magic: bytes) -> bool:
    file.seek(0)
    head = file.read(len(magic))
    file.seek(0)
    return head == magic


def _open_member(archive: zipfile.ZipFile) -> IO[bytes]:
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    if len(members) != 1:
        raise BadInput(
            "bad_archive",
            f"The zip file holds {len(members)} files. Unpack it, and import one at a time.",
        )
    [member] = members
    check_size(member.file_size)
    # zipfile bounds what one read unpacks for these two methods only.
    if member.flag_bits & 1 or member.compress_type not in {
        zipfile.ZIP_STORED,
        zipfile.ZIP_DEFLATED,
    }:
        raise BadInput(
            "bad_archive", "The zip file is encrypted or packed in an unusual way. Unpack it first."
        )
    return archive.open(member)
