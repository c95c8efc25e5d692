"""The errors that users are meant to read. Any other exception is a fault in lpdata."""


class LpdataError(Exception):
    """The job failed for a reason outside the program, such as a service that stayed down."""

    exit_status = 1


class InputError(LpdataError):
    """The command line, the config or an input file is wrong. The message is one line that names the cause."""

    exit_status = 2


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(
        f"{purpose} needs the {extra} extra: install lpdata again with it, as by pip install '.[{extra}]' in a checkout"
    )
