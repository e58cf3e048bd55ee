"""The errors of the analysis."""


class NotComputable(ValueError):
    """The message says why, in words fit for a report."""


class FileInTheWay(Exception):
    """A report would overwrite a file that is not its own. The message names the file and the cure."""


class TableError(Exception):
    """A table from elsewhere cannot be read for certain. The message names place, cause and cure."""
