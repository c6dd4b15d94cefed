"""Keeping the daemon small."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE = 4 * 2**20
"""The size in bytes from which memory is kept out of the heap. Only a whole map is larger."""


def keep_the_heap_small() -> None:
    """Tell glibc to give memory back. Call it before any thread starts.

    glibc gives each thread a heap, and each heap would keep room for the largest map drawn in it.
    So all share one, and what is large is kept out of it and given back at once.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, _LARGE)
        mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE)
