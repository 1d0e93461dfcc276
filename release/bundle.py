"""Copies the conda-forge libraries that some programs need to a folder beside them, with their licences."""

import argparse
import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from elf import without_unique_symbols

OWN_SHIM = "libglibc-shim.so"
GLIBC_LIBRARY = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|util))\.so\.\d")
# GCC's runtime carries an exception for this use, and an LGPL library stays a file that the user can replace.
GPL_WITHOUT_EXCEPTION = re.compile(r"(?<!L)GPL(?!.*GCC-exception)")


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    folder: Path


@dataclass(frozen=True)
class Conda:
    prefix: Path
    packages: dict[str, Package]
    owners: dict[str, Package]
    """By a file's place within the prefix."""

    @classmethod
    def at(cls, prefix: Path) -> "Conda":
        conda = cls(prefix, {}, {})
        for path in (prefix / "conda-meta").glob("*.json"):
            facts = json.loads(path.read_text())
            package = Package(
                facts["name"], facts["version"], facts["license"], Path(facts["extracted_package_dir"])
            )
            conda.packages[package.name] = package
            conda.owners.update(dict.fromkeys(facts["files"], package))
        return conda

    def run(self, tool: str, *arguments: str | Path) -> str:
        return subprocess.run(
            [self.prefix / "bin" / tool, *arguments], check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def needs_of(self, binary: Path) -> list[str]:
        return [
            name
            for name in self.run("patchelf", "--print-needed", binary).split()
            if not GLIBC_LIBRARY.fullmatch(name)
        ]


def all_needs_of(binaries: list[Path], conda: Conda) -> set[str]:
    found: set[str] = set()
    waiting = list(binaries)
    while waiting:
        for name in set(conda.needs_of(waiting.pop())) - found:
            found.add(name)
            waiting.append(conda.prefix / "lib" / name)
    return found


def relink(binary: Path, libraries: Path, names: dict[str, str], conda: Conda) -> None:
    for name in conda.needs_of(binary):
        if names[name] != name:
            conda.run("patchelf", "--replace-needed", name, names[name], binary)
    # An RPATH, unlike a RUNPATH, wins over the LD_LIBRARY_PATH that a farm's other programs leave.
    conda.run(
        "patchelf",
        "--force-rpath",
        "--set-rpath",
        "$ORIGIN/" + os.path.relpath(libraries, binary.parent),
        binary,
    )


def check_glibc(binary: Path, newest: str, conda: Conda) -> None:
    def numbers(version: str) -> list[int]:
        return [int(part) for part in version.split(".")]

    for version in re.findall(
        r"Name: GLIBC_([\d.]+)", conda.run("x86_64-conda-linux-gnu-readelf", "--version-info", binary)
    ):
        if numbers(version) > numbers(newest):
            raise SystemExit(f"{binary} needs glibc {version}")


def copy_licences(packages: set[Package], folder: Path) -> None:
    lines = [
        "These libraries are conda-forge's builds, unchanged but for their names, search paths and glibc versions.",
        "Each has its recipe, which names its source, in the conda-forge feedstock of its name.",
        "",
    ]
    for package in sorted(packages, key=lambda package: package.name):
        if GPL_WITHOUT_EXCEPTION.search(package.licence):
            raise SystemExit(f"{package.name} is under {package.licence}")
        lines.append(f"{package.name} {package.version}: {package.licence}")
        for texts in (package.folder / "info" / "licenses", package.folder / "share" / "licenses"):
            if texts.is_dir():
                shutil.copytree(texts, folder / package.name, dirs_exist_ok=True)
        if not (folder / package.name).is_dir():
            raise SystemExit(f"{package.name} has no licence text")
    (folder / "README.txt").write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--conda", "--libraries", "--licences"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--glibc", required=True, help="the newest version that anything may need")
    parser.add_argument(
        "--built-in", required=True, help="packages that are compiled into the programs, with commas"
    )
    parser.add_argument(
        "--rename", action="store_true", help="for a process that may hold other versions of the libraries"
    )
    parser.add_argument("binaries", type=Path, nargs="+")
    options = parser.parse_args()

    conda = Conda.at(options.conda)
    binaries = [binary.resolve() for binary in options.binaries]
    names = {
        name: name.replace(".so", "-tonemill.so", 1) if options.rename else name
        for name in all_needs_of(binaries, conda)
    }
    packages = {conda.packages[name] for name in options.built_in.split(",")}
    options.libraries.mkdir(exist_ok=True)
    for name, new_name in names.items():
        original = (conda.prefix / "lib" / name).resolve()
        if name != OWN_SHIM:
            packages.add(conda.owners[str(original.relative_to(conda.prefix.resolve()))])
        copy = options.libraries.resolve() / new_name
        conda.run("x86_64-conda-linux-gnu-strip", "--strip-unneeded", "-o", copy, original)
        conda.run("patchelf", "--set-soname", new_name, copy)
        binaries.append(copy)
    for binary in binaries:
        if options.rename:
            binary.write_bytes(without_unique_symbols(binary.read_bytes()))
        relink(binary, options.libraries.resolve(), names, conda)
        check_glibc(binary, options.glibc, conda)
    copy_licences(packages, options.licences)


if __name__ == "__main__":
    main()
