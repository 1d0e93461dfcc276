from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from . import _core
from ._errors import Error, InvalidError
from ._layout import array_of, has_channels_first, interleaved
from ._look import Look, Path, core_look
from ._options import OPTIONS_OF_AN_OUTPUT, converted
from ._picture import Picture, picture_of, space_of, warn_of
from ._reports import FileReport, Report


class IncompleteError(Error):
    """A batch has done what it could, but a file failed or was left out, or a frame is missing."""

    report: Report


def render_file(
    source: Path | Iterable[Path],
    output: Path | Mapping[Path, Mapping[str, object]],
    look: Look | Path | None = None,
    *,
    on_file: Callable[[FileReport], object] | None = None,
    **options: object,
) -> Report:
    """Does all that `tonemill render` does, for files, folders, globs and patterns such as "shot.####.exr".

    Each of its options is a keyword here: `--peak-nits 1000` is `peak_nits=1000`. One that can be repeated takes
    a list too, and `set` a dict. `on_file` hears of each file as it is done.

    For several outputs from one reading, give each name its own options:
    `{"web.jpg": {"size": 1920}, "print.tif": {"dpi": 300}}`.
    """
    sources = [source] if isinstance(source, str | os.PathLike) else list(source)
    given = core_look(look) if isinstance(look, Look) else None
    shared = converted(options if given else {**options, "look": look})
    outputs = output if isinstance(output, Mapping) else {output: {}}
    if not outputs:
        raise InvalidError("there is no output")
    (first, keywords), *further = [
        (os.fsdecode(name), shared | converted(own, OPTIONS_OF_AN_OUTPUT)) for name, own in outputs.items()
    ]
    keywords["further_outputs"] = further
    report = _core.render_files(sources, first, given, keywords, on_file or (lambda _: None))
    if report.failure is not None:
        error = IncompleteError(report.failure)
        error.report = report
        raise error
    warn_of(report.notes + [note for file in report.files for note in file.notes])
    return report


def info(path: Path, *, layer: str | None = None) -> dict[str, Any]:
    """What `tonemill info` says of a file: its size, `layers`, colour space, statistics and metadata."""
    facts: dict[str, Any] = json.loads(_core.info_json(path, layer))
    return facts


def read(path: Path, *, layer: str | None = None, input_space: str | None = None) -> Picture:
    """Any image that the command line reads, as linear Rec.709 in float32."""
    picture = _core.read_image(path, layer, input_space)
    warn_of(picture.notes)
    return picture_of(np.asarray(picture, dtype=np.float32), picture.space, picture.notes)


def write(path: Path, image: object, *, space: str | None = None, depth: int | None = None) -> None:
    """In the format that the name ends in, with no tone mapping.

    A `Picture` knows what it holds. For another array `space` says it, as `input_space` does.
    """
    array = array_of(image)
    pixels = interleaved(array, has_channels_first(array.shape, None))
    warn_of(_core.write_image(path, pixels, space_of(image), space, depth))
