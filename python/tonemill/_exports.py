from __future__ import annotations

import os

from . import _core
from ._look import Look, Path, core_look


def bake(
    look: Look | Path,
    path: Path,
    *,
    target: str = "cube",
    size: int | None = None,
    shaper: str | None = None,
    shaper_primaries: str | None = None,
    max_error: float | None = None,
    base: Path | None = None,
    metered: float | None = None,
    skip_spatial: bool = False,
    overwrite: bool = False,
) -> list[str]:
    """Writes a LUT or an OpenColorIO config, and returns the report with its measured error."""
    config = None if base is None else os.fspath(base)
    more = _core.ExportOptions(shaper, shaper_primaries, max_error, config, None, metered, skip_spatial)
    return _core.bake(core_look(look), target, path, size, skip_spatial, overwrite, more)


def shader(look: Look | Path, language: str, *, uniforms: bool = False) -> str:
    """In a language of `tonemill shader`. One that needs files beside it needs `write_shader`."""
    return _core.shader_text(core_look(look), language, uniforms)


def write_shader(
    look: Look | Path,
    language: str,
    path: Path,
    *,
    uniforms: bool = False,
    size: tuple[int, int] | None = None,
    metered: float | None = None,
    skip_spatial: bool = False,
    overwrite: bool = False,
) -> None:
    """With what it needs beside it. `size` is that of the screen on which its passes are exact."""
    screen = None if size is None else f"{size[0]}x{size[1]}"
    more = _core.ExportOptions(None, None, None, None, screen, metered, skip_spatial)
    _core.write_shader(core_look(look), language, path, uniforms, overwrite, more)
