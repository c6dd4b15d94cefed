"""Keeping the daemon small."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before any thread starts.

    glibc gives each thread a heap, and each heap would keep room for the largest map drawn in it.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
