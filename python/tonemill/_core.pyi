from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, TypeAlias

from numpy.typing import NDArray

from ._reports import FileReport, Note, Report

_Path: TypeAlias = str | PathLike[str]

class ColourSpace: ...

class ParameterInfo:
    name: str
    values: str
    default: bool | float | str | list[float] | None
    unit: str
    help: str
    legal: tuple[float, float]
    slider: tuple[float, float]
    choices: list[str]

class StageInfo:
    type: str
    summary: str
    fidelity: str
    source: str
    parameters: list[ParameterInfo]

class Look:
    def __init__(self, other: Look = ..., /) -> None: ...
    @staticmethod
    def load(name: str, /) -> Look: ...
    @staticmethod
    def load_all(files: list[str], options: dict[str, object], /) -> Look: ...
    @staticmethod
    def parse(text: str, folder: _Path, /) -> Look: ...
    def add(self, stage: str, /) -> str: ...
    def insert(self, index: int, stage: str, /) -> str: ...
    def move(self, stage_id: str, index: int, /) -> None: ...
    def remove(self, stage_id: str, /) -> None: ...
    def set(self, name: str, value: bool | float | str | Sequence[float] | None, /) -> None: ...
    def get(self, name: str, /) -> bool | float | str | list[float] | None: ...
    def identity(self) -> int: ...
    def ids(self) -> list[str]: ...
    def text(self, folder: _Path, /) -> str: ...
    def save(self, path: _Path, overwrite: bool, /) -> None: ...
    def save_over(
        self, base: _Path, path: _Path, options: dict[str, object], overwrite: bool, /
    ) -> list[str]: ...

class FrameState:
    def __init__(self, prepared: PreparedLook = ..., /) -> None: ...
    def set(self, name: str, value: float, /) -> None: ...
    def cut(self) -> None: ...

class PreparedLook:
    def __init__(self, look: Look | None, encode_floats: bool, options: dict[str, object], /) -> None: ...
    def is_stale(self) -> bool: ...
    def output_for(
        self, image: NDArray[Any], space: ColourSpace | None, kind: str | None, /
    ) -> tuple[tuple[int, int, int], str]: ...
    def render(
        self,
        image: NDArray[Any],
        space: ColourSpace | None,
        out: NDArray[Any],
        state: FrameState | None,
        dt: float,
        /,
    ) -> tuple[ColourSpace | None, list[Note]]: ...

class Picture:
    space: ColourSpace | None
    notes: list[Note]

class ExportOptions:
    def __init__(
        self,
        shaper: str | None,
        shaper_primaries: str | None,
        max_error: float | None,
        base: str | None,
        screen_size: str | None,
        metered_stops: float | None,
        skip_spatial: bool,
        /,
    ) -> None: ...

def stages() -> list[StageInfo]: ...
def looks() -> list[str]: ...
def version() -> str: ...
def use_simd(name: str, /) -> None: ...
def option_kinds() -> dict[str, str]: ...
def render_files(
    sources: Sequence[_Path],
    output: _Path,
    look: Look | None,
    options: dict[str, object],
    on_file: Callable[[FileReport], object],
    /,
) -> Report: ...
def info_json(path: _Path, layer: str | None, /) -> str: ...
def read_image(path: _Path, layer: str | None, space: str | None, /) -> Picture: ...
def write_image(
    path: _Path, image: NDArray[Any], own_space: ColourSpace | None, space: str | None, depth: int | None, /
) -> list[Note]: ...
def bake(
    look: Look,
    target: str,
    path: _Path,
    size: int | None,
    skip_spatial: bool,
    overwrite: bool,
    more: ExportOptions,
    /,
) -> list[str]: ...
def shader_text(look: Look, language: str, uniforms: bool, /) -> str: ...
def write_shader(
    look: Look, language: str, path: _Path, uniforms: bool, overwrite: bool, more: ExportOptions, /
) -> None: ...
