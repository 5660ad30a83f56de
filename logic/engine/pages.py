"""Huge pages for large arrays, where the system gives them only to those who ask."""


def use_huge_pages(address: int, size: int) -> None:
    """Fewer page faults and misses in address translation. It is advice, and may be ignored."""
    import mmap

    if hasattr(mmap, "MADV_HUGEPAGE"):
        from ctypes import CDLL, c_size_t, c_void_p

        before = address % mmap.PAGESIZE  # the whole mapping, or `realloc` could not move it as one
        CDLL(None).madvise(c_void_p(address - before), c_size_t(size + before), mmap.MADV_HUGEPAGE)
