"""The two ways in which work stops on purpose."""


class InputError(ValueError):
    """The data or a setting is at fault. The message is shown to the user as it is, as plain text."""


class Cancelled(Exception):
    """The user stopped the run."""
