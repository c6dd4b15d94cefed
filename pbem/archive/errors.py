"""The error by which an archive is refused."""

from pbem.failure import Failure


class BadArchive(Failure):
    """The file is no archive that this version can read."""
