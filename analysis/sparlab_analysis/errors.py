"""The errors of the analysis."""


class InputError(Exception):
    """Bad input. The message names cause and cure, and is fit to show without a traceback."""


class NotComputable(ValueError):
    """The message says why, in words fit for a report."""


class TableError(InputError):
    """A table from elsewhere cannot be read for certain."""
