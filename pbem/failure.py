"""The one kind of exception that is meant for the host's eyes."""


class Failure(Exception):
    """Something that the host can put right. The message is one line: the cause and the cure."""
