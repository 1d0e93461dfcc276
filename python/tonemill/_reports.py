from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Note:
    """Something to know about a job that went on."""

    kind: str
    """choice, look, exposure, approximation or output; for a warning, advice, alpha, non_finite or missing."""
    text: str
    is_warning: bool

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class FileReport:
    """What became of one source."""

    status: str
    """rendered, encoded, metered, skipped or failed."""
    input: Path
    output: Path
    frame: int | None
    notes: list[Note]
    failure: str | None
    read: list[Path]
    """Every file that the result depends on."""
    written: list[Path]


@dataclass(frozen=True)
class Gap:
    """Frames that a sequence lacks."""

    sequence: str
    runs: list[tuple[int, int]]
    """The first and last frame of each."""


@dataclass(frozen=True)
class Report:
    notes: list[Note]
    """Those that are about no single file."""
    files: list[FileReport]
    gaps: list[Gap]
    failure: str | None
    """The first thing that is amiss, if the job is incomplete."""
