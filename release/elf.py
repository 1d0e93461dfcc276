"""The little of the 64-bit ELF format that patchelf does not reach."""

import struct
from typing import NamedTuple

DYNAMIC_SYMBOLS = 11
VERSIONS_NEEDED = 0x6FFFFFFE


class Section(NamedTuple):
    kind: int
    offset: int
    size: int
    link: int
    info: int


def sections_of(elf: bytes) -> list[Section]:
    (headers,) = struct.unpack_from("<Q", elf, 0x28)
    header_bytes, count = struct.unpack_from("<HH", elf, 0x3A)
    return [
        Section(*struct.unpack_from("<4xI16xQQII", elf, headers + i * header_bytes)) for i in range(count)
    ]


def without_unique_symbols(elf: bytes) -> bytes:
    """The loader gives a unique symbol one address in the whole process, whichever library asks for it.

    Our libstdc++ would then share its locale's ids with NumPy's, and crash.
    """
    unique, weak, symbol_bytes, info_offset = 10, 2, 24, 4
    changed = bytearray(elf)
    symbols = next(each for each in sections_of(elf) if each.kind == DYNAMIC_SYMBOLS)
    for place in range(symbols.offset + info_offset, symbols.offset + symbols.size, symbol_bytes):
        if elf[place] >> 4 == unique:
            changed[place] = weak << 4 | elf[place] & 0xF
    return bytes(changed)
