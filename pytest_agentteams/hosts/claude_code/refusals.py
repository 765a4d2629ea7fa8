"""The second way in which a call can fail here, besides a plain error."""

from typing import Any

from ...core.events import Reason
from ...core.host import RefusalError
from ..toolkit import View


class SoftError(RefusalError):
    """An ordinary result that says `success: false`. It counts as a refusal all the same."""

    def __init__(self, reason: Reason, sentence: str, key: str = "message", **more: Any) -> None:
        super().__init__(reason, None, sentence)
        self.result: View = {"success": False, key: sentence, **more}
