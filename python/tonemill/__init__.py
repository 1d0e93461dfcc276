"""Turns HDR light into the picture on a screen.

`render_file` does all that `tonemill render` does. `render` works on arrays, and on batches of them:
floats hold linear Rec.709 light with premultiplied alpha, and integers sRGB codes with straight alpha, unless
the array is a `Picture` that says otherwise. Every failure of the engine is a `tonemill.Error`.
"""

from . import _core
from ._arrays import FrameState, PreparedLook, render
from ._core import ColourSpace, ParameterInfo, StageInfo, looks, use_simd
from ._errors import Error
from ._exports import bake, shader, write_shader
from ._files import IncompleteError, info, read, render_file, write
from ._look import Look, stages
from ._picture import Picture, PictureWarning
from ._reports import FileReport, Gap, Note, Report

__all__ = [
    "ColourSpace",
    "Error",
    "FileReport",
    "FrameState",
    "Gap",
    "IncompleteError",
    "Look",
    "Note",
    "ParameterInfo",
    "Picture",
    "PictureWarning",
    "PreparedLook",
    "Report",
    "StageInfo",
    "bake",
    "info",
    "looks",
    "read",
    "render",
    "render_file",
    "shader",
    "stages",
    "use_simd",
    "write",
    "write_shader",
]
__version__ = _core.version()
