import pickle
import tempfile
import unittest
import warnings
from pathlib import Path

from common import BLOCK, EXAMPLES, KEPT

import tenure

TWICE = "func.func @f(%x: i1) {\n  %x = arith.constant true\n  return\n}"


class Errors(unittest.TestCase):
    def refusal(self, function, /, *arguments, **keywords):
        with self.assertRaises(tenure.TenureError) as caught:
            function(*arguments, **keywords)
        return caught.exception

    def test_place_and_notes(self):
        for function in (tenure.optimize, tenure.check, tenure.report):
            error = self.refusal(function, TWICE, name="é.mlir")
            self.assertEqual((error.file, error.line, error.column), ("é.mlir", 2, 3))
            self.assertIn("%x", error.message)
            self.assertEqual(error.line_text, "  %x = arith.constant true")
            self.assertEqual(
                [(n.severity, n.line, n.column) for n in error.notes], [("note", 1, 14)]
            )
            self.assertRegex(str(error), r"^é.mlir:2:3: error: .*\né.mlir:1:14: note: .*$")
            self.assertEqual(vars(pickle.loads(pickle.dumps(error))), vars(error))

    def test_requests(self):
        for passes, cause in (
            ("csee", "did you mean 'cse'"),
            ([("plan-memory", {"capacty": 1})], "no option 'capacty'"),
            ([("tenure-pipeline", {"heap": "none report=true"})], "is not a value"),
        ):
            error = self.refusal(tenure.optimize, BLOCK, passes)
            self.assertIn(cause, error.message)
            self.assertEqual((error.file, error.line, error.column), (None, None, None))
        self.assertIn("nothing", self.refusal(tenure.report, BLOCK, function="nothing").message)
        self.assertEqual(self.refusal(tenure.report, BLOCK, compare=TWICE).file, "<compared>")

    def test_values_that_c_would_change(self):
        for keywords in ({"threads": 0}, {"assume_size": 2**64 + 1}, {"function": "block\0x"}):
            self.assertRaises(ValueError, tenure.report, BLOCK, **keywords)

    def test_definition_file(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "my.ops")
            self.assertRaises(FileNotFoundError, tenure.optimize, "", definitions=path)
            path.write_text("tenure-ops 1\ndialect my\nwrong\n")
            error = self.refusal(tenure.optimize, "", definitions=path)
        self.assertEqual((error.file, error.line), (str(path), 3))

    def test_pack(self):
        error = self.refusal(tenure.pack, "id,lower,upper,size\na,0,1,big\n", name="b.csv")
        self.assertEqual((error.file, error.line, error.column), ("b.csv", 2, 7))
        self.assertEqual(error.line_text, "a,0,1,big")
        path = EXAMPLES / "buffers.csv"
        error = self.refusal(tenure.pack, path, capacity=1000)
        self.assertIn("cannot fit in 1000 bytes", error.message)
        self.assertEqual([(n.file, n.line) for n in error.notes], [(str(path), 3), (str(path), 2)])
        self.assertIn("effort", self.refusal(tenure.pack, path, effort=-1).message)

    def test_text_cannot_drive_a_terminal(self):
        self.assertNotIn("\x1b", str(self.refusal(tenure.optimize, TWICE, name="\x1b[2J")))


class Warnings(unittest.TestCase):
    def test_warning_names_the_caller(self):
        with self.assertWarns(tenure.TenureWarning) as caught:
            tenure.optimize(KEPT, allow_unregistered_dialects=True)
        self.assertEqual(caught.filename, __file__)
        self.assertEqual((caught.warning.severity, caught.warning.file), ("warning", "<input>"))
        self.assertIn("my.keep", str(caught.warning))

    def test_origin(self):
        text = KEPT.replace("-> ()", '-> () loc(callsite("layer.py":7:9 at "model.py":3:1))')
        text = text.replace("memref<4xf32>\n", 'memref<4xf32> loc("layer.py":5:2)\n')
        messages = []
        tenure.optimize(text, allow_unregistered_dialects=True, on_message=messages.append)
        for message in (*messages, *tenure.check(text, allow_unregistered_dialects=True).unproved):
            self.assertEqual(message.origin, (("layer.py", 7, 9), ("model.py", 3, 1)))
            self.assertEqual(message.notes[0].origin, (("layer.py", 5, 2),))
        self.assertIn("\nmodel.py:3:1: note: called from here\n", str(messages[0]))

    def test_warning_before_an_error(self):
        passes = "buffer-deallocation-pipeline,verify-no-heap"
        with self.assertWarns(tenure.TenureWarning), self.assertRaises(tenure.TenureError):
            tenure.optimize(KEPT, passes, allow_unregistered_dialects=True)

    def test_remark_is_no_warning(self):
        with self.assertWarns(tenure.TenureRemark) as caught:
            tenure.optimize(BLOCK, "tenure-pipeline{report=true}")
        self.assertNotIsInstance(caught.warning, tenure.TenureWarning)

    def test_handler_takes_the_place_of_warnings(self):
        for remarks, wanted in ((False, {"warning"}), (True, {"warning", "remark"})):
            messages = []
            with warnings.catch_warnings(action="error"):
                tenure.optimize(
                    KEPT,
                    allow_unregistered_dialects=True,
                    remarks=remarks,
                    on_message=messages.append,
                )
            self.assertEqual({message.severity for message in messages}, wanted)


unittest.main()
