import contextlib
import ctypes
import gc
import os
import signal
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from common import BLOCK, KEPT

import tenure


class HeapFigures(ctypes.Structure):
    """glibc's struct mallinfo2."""

    _fields_ = (("fields", ctypes.c_size_t * 10),)


def heap_in_use():
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = HeapFigures
    fields = mallinfo2().fields
    return fields[4] + fields[7]  # hblkhd and uordblks


def use_everything(text):
    planned = tenure.optimize(text)
    try:
        tenure.optimize(text + "}")
    except tenure.TenureError as error:
        messages = error.messages
    return planned, tenure.check(text, sarif=True), tenure.report(planned), messages


class Robust(unittest.TestCase):
    def test_threads(self):
        texts = ["\n" * i + BLOCK.read_text().replace("@block", f"@block{i}") for i in range(4)]
        wanted = [use_everything(text) for text in texts]
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(use_everything, texts * 4)), wanted * 4)
        self.assertEqual(threading.stack_size(), 0)

    def test_deep_input_from_a_small_stack(self):
        depth = 4000
        text = "func.func @f(%c: i1) {" + "scf.if %c {" * depth + "}" * depth + "return }"
        threading.stack_size(128 << 10)
        self.addCleanup(threading.stack_size, 0)
        with ThreadPoolExecutor(1) as pool:
            self.assertEqual(pool.submit(tenure.optimize, text, []).result().count("scf.if"), depth)
            self.assertTrue(pool.submit(tenure.check, text).result())
            error = pool.submit(tenure.optimize, "module {" * 100_000).exception()
        self.assertIn("nesting is deeper", error.message)
        self.assertEqual(threading.stack_size(), 128 << 10)

    def test_no_memory_is_kept(self):
        """One input or context that is kept, if only in a cycle, is above the bound."""
        text = KEPT.replace('"my.keep"', "//") + "// " + "x" * 1_000_000 + "\n"
        use_everything(text)
        gc.disable()
        self.addCleanup(gc.enable)
        before = heap_in_use()
        for _ in range(20):
            use_everything(text)
        self.assertLess(heap_in_use() - before, len(text) // 2)

    def test_failure_in_a_callback_gives_no_part_of_the_text(self):
        with mock.patch("tenure._context.string_at", side_effect=MemoryError):
            self.assertRaises(MemoryError, tenure.optimize, BLOCK)

    def test_interrupt(self):
        """The definitions are listed on the call's own thread, which here waits for the caller."""
        was_interrupted = threading.Event()

        def definitions():
            while not was_interrupted.is_set():
                signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
                was_interrupted.wait(0.05)
            yield from ()

        def interrupt(*_):
            signal.signal(signal.SIGUSR1, lambda *_: None)
            raise KeyboardInterrupt

        signal.signal(signal.SIGUSR1, interrupt)
        self.assertRaises(KeyboardInterrupt, tenure.optimize, BLOCK, definitions=definitions())
        was_interrupted.set()
        self.assertTrue(tenure.check(tenure.optimize(BLOCK)))
        self.assertEqual(threading.stack_size(), 0)

    def test_fork(self):
        wanted = tenure.optimize(BLOCK)
        if not (child := os.fork()):
            with contextlib.suppress(BaseException):
                os._exit(tenure.optimize(BLOCK) != wanted)
            os._exit(2)
        self.assertEqual(os.waitpid(child, 0)[1], 0)


unittest.main()
