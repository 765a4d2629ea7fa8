"""Streams a file that may be compressed, and may still be growing, in blocks of whole lines."""

import gzip
import zlib
from collections.abc import Iterator
from functools import partial
from io import BufferedReader
from pathlib import Path

import zstandard

from ..errors import InputError
from ..files import MEGABYTE, shown

MAX_LINE = 32 * MEGABYTE
MAX_FILE = 2000 * MEGABYTE  # once decompressed
MAX_LINES = 5_000_000
_LONG_LINE = f"the line is over the limit of {MAX_LINE // MEGABYTE} MB"
_LONG_LOG = f"the log is over the limit of {MAX_FILE // MEGABYTE:,} MB or {MAX_LINES:,} lines"
_BINARY = "the file is not UTF-8 text; unpack it if it is an archive, or else save it as UTF-8"
_ZSTD = b"\x28\xb5\x2f\xfd"
_GZIP = b"\x1f\x8b"
_UNFINISHED = b"..."  # stands for what an incomplete frame holds back
_SLICE = 512  # of compressed input, which cannot swell past 17 MB


def blocks(path: Path, size: int = 256 * 1024) -> Iterator[tuple[int, bytes]]:
    """Each with the number of its first line. A last line without its end comes alone."""
    number, total, rest = 1, 0, bytearray()
    for chunk in _chunks(path, size):
        if not total and b"\0" in chunk[:512]:  # as in UTF-16, and in the header of an archive
            raise InputError(_BINARY, shown(path))
        total += len(chunk)
        lines = chunk.count(b"\n")
        if len(rest) + (chunk.find(b"\n") if lines else len(chunk)) > MAX_LINE:
            raise InputError(_LONG_LINE, shown(path), number)
        if total > MAX_FILE or number + lines > MAX_LINES:
            raise InputError(_LONG_LOG, shown(path), number)
        end = chunk.rfind(b"\n") + 1
        if end:
            yield number, b"".join((rest, memoryview(chunk)[:end]))
            rest.clear()
        rest += chunk[end:]
        number += lines
    if rest:
        yield number, bytes(rest)


def _chunks(path: Path, size: int) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            start = file.peek(len(_ZSTD))
            if start.startswith(_ZSTD):
                yield from _from_zstd(file, size)
            else:
                plain = gzip.GzipFile(fileobj=file) if start.startswith(_GZIP) else file
                yield from iter(partial(plain.read, size), b"")
    except (zstandard.ZstdError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"the file is damaged: {error}", shown(path)) from None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", shown(path)) from None


def _from_zstd(file: BufferedReader, size: int) -> Iterator[bytes]:
    """Unlike the library's stream reader, this shows when the last frame is incomplete."""
    context = zstandard.ZstdDecompressor()
    frame, data, chunk, is_open = context.decompressobj(), b"", bytearray(), False
    while data := data or file.read(_SLICE):
        chunk += frame.decompress(data)
        is_open, data = not frame.eof, frame.unused_data
        if not is_open:
            frame = context.decompressobj()
        if len(chunk) >= size:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk) + (_UNFINISHED if is_open else b"")
