"""Ground truth for instruction-file loading: real agent CLIs against a mock model."""


class RecorderError(Exception):
    """A failure to show to the user without a traceback."""
