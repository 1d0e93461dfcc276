"""Every failure is an `Error`, and also the built-in kind that Python programs expect."""

from __future__ import annotations

import errno


class Error(Exception):
    """A single line that names the cause."""


class InvalidError(Error, ValueError):
    """A value, or what a file holds, is wrong."""


class WrongTypeError(Error, TypeError):
    """An array holds a kind of number that is no picture's."""


class UnknownKeyError(InvalidError, KeyError):
    """A look has no such stage or parameter."""

    __str__ = Exception.__str__


class FileError(Error, OSError):
    """A file cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    pass


class ForbiddenFileError(FileError, PermissionError):
    pass


def error_of(text: str, error_number: int | None) -> Error:
    if error_number is None:
        return InvalidError(text)
    kinds: dict[int, type[FileError]] = {errno.ENOENT: MissingFileError, errno.EACCES: ForbiddenFileError}
    error = kinds.get(error_number, FileError)(text)
    error.errno = error_number or None
    return error
