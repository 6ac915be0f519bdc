"""Gives freed memory back to the system."""

import ctypes
import platform


def trim_heap() -> None:
    """glibc keeps the gaps between live blocks, and tensors of ever new sizes leave many."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(ctypes.c_size_t(0))
