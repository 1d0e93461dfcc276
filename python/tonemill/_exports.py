from __future__ import annotations

from . import _core
from ._look import Look, Path, core_look


def bake(
    look: Look | Path,
    path: Path,
    *,
    target: str = "cube",
    size: int | None = None,
    skip_spatial: bool = False,
    overwrite: bool = False,
) -> list[str]:
    """Writes a LUT, and returns the report with its measured error."""
    return _core.bake(core_look(look), target, path, size, skip_spatial, overwrite)


def shader(look: Look | Path, language: str, *, uniforms: bool = False) -> str:
    """As glsl, hlsl, wgsl or reshade. A look with tables needs `write_shader`."""
    return _core.shader_text(core_look(look), language, uniforms)


def write_shader(
    look: Look | Path, language: str, path: Path, *, uniforms: bool = False, overwrite: bool = False
) -> None:
    """With any tables beside it."""
    _core.write_shader(core_look(look), language, path, uniforms, overwrite)
