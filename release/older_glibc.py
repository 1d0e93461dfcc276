"""Makes an x86-64 library ask for glibc's first symbol version wherever it asks for one that is too new.

conda-forge's OpenColorIO 2.5 was built against a newer glibc than its other packages. What it takes from there
is exp, log and pow, which every glibc has under the first version too, and the two symbols of glibc_shim.c.
Usage: older_glibc.py LIBRARY NEWEST_MINOR_VERSION
"""

import re
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

from elf import VERSIONS_NEEDED, sections_of

FIRST_VERSION = b"GLIBC_2.2.5"


def needed_versions(elf: bytes) -> Iterator[tuple[int, bytes]]:
    """The place of each Elf64_Vernaux, with its name."""
    sections = sections_of(elf)
    needs = next(each for each in sections if each.kind == VERSIONS_NEEDED)
    names, library = sections[needs.link].offset, needs.offset
    for _ in range(needs.info):
        version_count, to_version, to_next_library = struct.unpack_from("<2xH4xII", elf, library)
        version = library + to_version
        for _ in range(version_count):
            name, to_next_version = struct.unpack_from("<8xII", elf, version)
            yield version, elf[names + name : elf.index(0, names + name)]
            version += to_next_version
        library += to_next_library


def main() -> None:
    path, newest_minor = Path(sys.argv[1]), int(sys.argv[2])
    original = path.read_bytes()
    versions = list(needed_versions(original))
    first = next(place for place, name in versions if name == FIRST_VERSION)
    changed = bytearray(original)
    for place, name in versions:
        numbers = re.match(rb"GLIBC_2\.(\d+)", name)
        if numbers and int(numbers[1]) > newest_minor:
            for field in (0, 8):  # The name's hash, and the name.
                changed[place + field : place + field + 4] = original[first + field : first + field + 4]
    path.write_bytes(changed)


if __name__ == "__main__":
    main()
