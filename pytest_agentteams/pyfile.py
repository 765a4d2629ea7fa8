"""Imports a user's Python, such as a fake or a board."""

import sys
from hashlib import sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from os import fsencode
from pathlib import Path
from types import ModuleType

from .errors import InputError


def import_source(source: str, folder: Path) -> ModuleType:
    """The file that `source` names in `folder`, with or without `.py`, or else that module."""
    file = (folder / f"{source.removesuffix('.py')}.py").resolve()
    if file.is_file():
        return import_file(file)
    try:
        return import_module(source)
    except (ModuleNotFoundError, TypeError, ValueError) as error:
        raise InputError(f"cannot load {source}: there is no {file}, and {error}") from None


def import_file(file: Path) -> ModuleType:
    """Run a file once, even if the user's tests have imported it themselves."""
    namesake = sys.modules.get(file.stem)
    if namesake and getattr(namesake, "__file__", None) == str(file):
        return namesake
    # The name is made from the whole path, since the stem may be another module's.
    name = f"agentteams_{file.stem.replace('.', '_')}_{sha256(fsencode(file)).hexdigest()[:8]}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
