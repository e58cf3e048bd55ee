"""The error for a statistic that the data does not define."""


class NotComputable(ValueError):
    """The message says why, in words fit for a report."""
