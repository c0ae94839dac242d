from __future__ import annotations


class BrumeError(Exception):
    """What the service refused or failed to do, in its own words.

    `status` is the HTTP status, or None if no server answered. `pointer` is the JSON pointer of the
    field at fault, if there is one.
    """

    def __init__(self, detail: str, status: int | None = None, pointer: str | None = None) -> None:
        super().__init__(detail)
        self.detail, self.status, self.pointer = detail, status, pointer

    def __str__(self) -> str:
        return f"{self.pointer}: {self.detail}" if self.pointer else self.detail


class BrumeWarning(UserWarning):
    """What the service had to say about a render that succeeded."""
