"""Imports a user's Python file, such as a fake or a board, by its path."""

import sys
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from os import fsencode
from pathlib import Path
from types import ModuleType


def import_file(file: Path) -> ModuleType:
    """Once, and under a name made from its whole path, since its stem may be another module's."""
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
