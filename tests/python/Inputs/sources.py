import subprocess
import unittest
from types import SimpleNamespace

from common import BLOCK, KEPT, tool

import tenure


class Printed:
    def __init__(self, text):
        self.text = text

    def __str__(self):
        return self.text


def module_of(text):
    """Stands in for a module of MLIR's bindings, with mlir-opt as its printer."""

    def get_asm(*, binary=False, enable_debug_info=False, print_generic_op_form=False):
        command = ["mlir-opt", "--allow-unregistered-dialect"]
        command += ["--mlir-print-debuginfo"] * enable_debug_info
        command += ["--mlir-print-op-generic"] * print_generic_op_form
        return subprocess.check_output(
            command, input=text.encode() if binary else text, text=not binary
        )

    return SimpleNamespace(operation=SimpleNamespace(get_asm=get_asm))


class Sources(unittest.TestCase):
    def test_each_kind(self):
        text, wanted = BLOCK.read_text(), tool("tenure-opt", "--tenure-pipeline", BLOCK)
        data = text.encode()
        for source in (
            text,
            data,
            bytearray(data),
            memoryview(data),
            Printed(text),
            "\ufeff" + text,
        ):
            self.assertEqual(tenure.optimize(source), wanted)

    def test_bytes_that_are_not_utf8(self):
        data = (
            b'\xef\xbb\xbf// \xff\0\r\nfunc.func @f() attributes {a = #my.text<"\xe9\xc3\xa9">} {\n'
            b"  %a = memref.alloc() : memref<4xf32> // \xfe\n  return\n}"
        )
        wanted = tool("tenure-opt", "--allow-unregistered-dialect", given=data)
        self.assertIn("\udce9é", wanted)
        for source in (data, data.decode("utf-8", "surrogateescape")):
            keywords = {"allow_unregistered_dialects": True, "name": "\udcff.mlir"}
            self.assertEqual(tenure.optimize(source, [], **keywords), wanted)
            (leak,) = tenure.check(source, sarif=True, **keywords).faults
            self.assertEqual(leak.file, "\udcff.mlir")
            self.assertIn(b"%a", tenure.report(source, **keywords)._repr_html_().encode())

    def test_other_formats_are_refused_by_name(self):
        bytecode = subprocess.check_output(["mlir-opt", "--emit-bytecode", BLOCK])
        self.assertRaisesRegex(tenure.TenureError, "bytecode", tenure.optimize, bytecode)
        self.assertRaisesRegex(tenure.TenureError, "UTF-16", tenure.optimize, KEPT.encode("utf-16"))

    def test_module_keeps_its_locations_and_dialects(self):
        module = module_of(KEPT.replace("-> ()", '-> () loc("model.py":7:9)'))
        output = tenure.optimize(module, locations=True, unknown_ops_borrow=True)
        self.assertIn('loc("model.py":7:9)', output)
        self.assertIn("my.keep", output)

    def test_elided_constant(self):
        text = "memref.global constant @w : memref<4xf32> = dense_resource<__elided__>"
        self.assertWarnsRegex(tenure.TenureWarning, "elided", tenure.optimize, Printed(text))


unittest.main()
