"""Waiting for a library call that looks at neither Ctrl-C nor a budget."""

import ctypes
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from threading import Thread

from logic.limits import check_time

INTERVAL = 0.02


def waited_for[Result](work: Callable[[], Result]) -> Result:
    """Do the work on another thread, so that this one can give up on it.

    Work that is given up stops when it next runs Python: native code goes on until it returns.
    The thread is no daemon, as Python's exit would free the memory that such code is using.
    """
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as fault:
            outcome.set_exception(fault)

    check_time()
    worker = Thread(target=copy_context().run, args=(run,), daemon=False)
    try:
        worker.start()
        while not wait([outcome], INTERVAL).done:
            check_time()
    except BaseException:
        if not outcome.done():
            stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
            stop(ctypes.c_ulong(worker.ident or 0), ctypes.py_object(SystemExit))
        raise
    worker.join()
    return outcome.result()
