"""The contents of numpy's and Python's arrays, as compiled loops see them.

A pointer lasts until its array is resized or freed.
"""

from typing import Any

import cython

if cython.compiled:
    from cython.cimports.cpython.buffer import (
        PyBUF_C_CONTIGUOUS,
        PyBuffer_Release,
        PyObject_GetBuffer,
    )

Index = cython.longlong
Real = cython.double
Doubles = cython.p_double
Indexes = cython.p_longlong
ShortIndexes = cython.p_int


@cython.cfunc
def _contents(array: Any, width: Index) -> Doubles:
    if not cython.compiled:
        return array.reshape(-1).data if hasattr(array, "reshape") else array  # type: ignore[no-any-return]
    view: Py_buffer  # type: ignore[name-defined]  # noqa: F821 - a type of Cython's own
    PyObject_GetBuffer(array, cython.address(view), PyBUF_C_CONTIGUOUS)  # noqa: F821
    contents: Doubles = cython.cast(Doubles, view.buf)  # noqa: F821
    found: Index = view.itemsize  # noqa: F821
    PyBuffer_Release(cython.address(view))  # noqa: F821
    if found != width:
        raise TypeError(f"expected items of {width} bytes, not {found}")
    return contents


@cython.cfunc
def doubles(array: Any) -> Doubles:
    return _contents(array, 8)


@cython.cfunc
def indexes(array: Any) -> Indexes:
    if cython.compiled:
        return cython.cast(Indexes, _contents(array, 8))  # type: ignore[no-any-return]
    else:
        return _contents(array, 8)  # type: ignore[return-value]


@cython.cfunc
def short_indexes(array: Any) -> ShortIndexes:
    if cython.compiled:
        return cython.cast(ShortIndexes, _contents(array, 4))  # type: ignore[no-any-return]
    else:
        return _contents(array, 4)  # type: ignore[return-value]


@cython.cfunc
@cython.inline
def larger(first: Real, second: Real) -> Real:
    return first if first > second else second


@cython.cfunc
@cython.inline
def smaller(first: Real, second: Real) -> Real:
    return first if first < second else second
