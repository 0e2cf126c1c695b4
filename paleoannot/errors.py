"""The one kind of error that users see."""


class PaleoannotError(Exception):
    """A fault in the user's input or surroundings. Its message names the file and the cause."""
