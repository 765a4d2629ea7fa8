"""`agentteams conform`."""

import json
import re
from pathlib import Path

import click

from ..errors import InputError
from ..files import files_under
from ..text import count, printable
from .status import CLEAN, FAILED, UNUSABLE

# A compressed one is found too, so that it is refused and not left out in silence.
_NAME = re.compile(r"\.jsonl(\.gz|\.zstd?)?$", re.IGNORECASE)


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def conform(files: tuple[Path, ...]) -> None:
    """Replay recordings of a real runtime on our host, and name the first difference in each."""
    recordings = [file for path in files for file in _recordings(path)]
    statuses = [_replay(path) for path in recordings]
    click.echo(f"No difference in {statuses.count(CLEAN)} of {count(len(statuses), 'recording')}.")
    raise SystemExit(max(statuses))


def _recordings(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # macOS keeps a file's attributes in `._NAME` when it copies to another file system.
    named = (file for file in files_under(path) if _NAME.search(file.name))
    found = sorted(file for file in named if not file.name.startswith("._"))
    if not found:
        raise InputError("there is no *.jsonl recording in this folder; unpack any archive", path)
    return found


def _replay(path: Path) -> int:
    from ..hosts import find_host, parts_of
    from ..hosts.recording import Recording

    try:
        recording = Recording.read(path)
        profile = find_host(recording.host)
        load = parts_of(profile.name).replayer
        if load is None:
            raise InputError(f"there is no format for recordings of {profile.name}")
        difference = load()(profile, recording)
    except InputError as error:
        place = "" if error.path else f"{path}: "
        click.echo(printable(f"error: {place}{error}"), err=True)
        return UNUSABLE
    except MemoryError:
        click.echo(printable(f"error: {path}: there is not enough memory to replay it"), err=True)
        return UNUSABLE
    if difference is None:
        return CLEAN
    click.echo(
        printable(f"{path}:{difference.line}: {difference.where} differs on {profile.label}")
    )
    for side, value in (("recorded: ", difference.recorded), ("simulated:", difference.simulated)):
        click.echo(f"  {side} {printable(json.dumps(value, ensure_ascii=False), 300)}")
    return FAILED
