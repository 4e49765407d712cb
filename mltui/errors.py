"""The one exception that a user's mistake raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the cause; `param` is the parameter that holds it."""

    def __init__(self, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.param = param


@contextmanager
def blame(param: str) -> Iterator[None]:
    """Lay a mistake found inside the block on this parameter, unless it names its own."""
    try:
        yield
    except InputError as error:
        error.param = error.param or param
        raise
