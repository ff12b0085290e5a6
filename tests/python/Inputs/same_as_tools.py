import json
import re
import subprocess
import unittest

from common import BLOCK, EXAMPLES, KEPT, tool

import tenure

FREE = "buffer-deallocation-pipeline"


class Optimize(unittest.TestCase):
    def test_version(self):
        self.assertEqual(f"tenure {tenure.__version__}\n", tool("tenure", "--version"))

    def test_each_keyword_has_its_flags_effect(self):
        stack = {"max_alloc_size_in_bytes": 4096, "assume-no-reentry": True}
        seen = set()
        for keywords, flags in (
            ({}, ["--tenure-pipeline"]),
            ({"passes": []}, []),
            ({"passes": f"cse,{FREE}"}, ["--cse", f"--{FREE}"]),
            (
                {"passes": "builtin.module(func.func(plan-memory{report=0}))"},
                ["--pass-pipeline=builtin.module(func.func(plan-memory))"],
            ),
            ({"passes": "tenure-pipeline{heap=none}"}, ["--tenure-pipeline=heap=none"]),
            (
                {"passes": ["cse", ("promote-buffers-to-stack", stack)]},
                ["--cse", "--promote-buffers-to-stack=max-alloc-size-in-bytes=4096"],
            ),
            (
                {"passes": {"tenure-pipeline": {"arena": "global"}}},
                ["--tenure-pipeline=arena=global"],
            ),
            ({"generic": True}, ["--tenure-pipeline", "--mlir-print-op-generic"]),
            ({"locations": True}, ["--tenure-pipeline", "--mlir-print-debuginfo"]),
            ({"local_scope": True}, ["--tenure-pipeline", "--mlir-print-local-scope"]),
        ):
            with self.subTest(keywords):
                output = tenure.optimize(BLOCK, **keywords, threads=2, verify_each=True)
                self.assertEqual(output, tool("tenure-opt", BLOCK, *flags))
                self.assertNotIn(output, seen)
                seen.add(output)

    def test_mlir_version(self):
        outputs = [tenure.optimize(BLOCK, generic=True, mlir_version=n) for n in (19, 22)]
        flags = ["--tenure-pipeline", "--mlir-print-op-generic", "--mlir-version=19"]
        self.assertEqual(outputs[0], tool("tenure-opt", BLOCK, *flags))
        self.assertNotEqual(*outputs)
        for function in (tenure.optimize, tenure.check, tenure.report):
            self.assertRaises(tenure.TenureError, function, BLOCK, mlir_version=18)

    def test_definitions(self):
        program, ops = EXAMPLES / "accel.mlir", EXAMPLES / "accel.ops"
        wanted = tool("tenure-opt", program, f"--load-dialect={ops}", f"--{FREE}")
        for definitions in (ops, str(ops), [ops]):
            self.assertEqual(tenure.optimize(program, FREE, definitions=definitions), wanted)
        self.assertTrue(tenure.check(wanted, definitions=ops))
        self.assertIn("scratch", tenure.report(wanted, definitions=ops).table)
        self.assertRaises(tenure.TenureError, tenure.optimize, program, FREE)

    def test_unknown_ops(self):
        self.assertRaises(tenure.TenureError, tenure.optimize, KEPT)
        freed = tenure.optimize(
            KEPT, FREE, allow_unregistered_dialects=True, unknown_ops_borrow=True
        )
        self.assertIn("memref.dealloc %a", freed)
        doubt = tenure.check(freed, allow_unregistered_dialects=True)
        self.assertEqual((bool(doubt), len(doubt.faults), len(doubt.unproved)), (False, 0, 1))
        self.assertTrue(
            tenure.check(freed, allow_unregistered_dialects=True, unknown_ops_borrow=True)
        )

    def test_statistics(self):
        statistics = {}
        tenure.optimize(BLOCK, FREE, statistics=statistics)
        command = ["tenure-opt", BLOCK, f"--{FREE}", "--mlir-pass-statistics"]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        wanted = {name: int(count) for count, name in re.findall(r"\(S\) (\d+) (.*)", log)}
        self.assertTrue(any(wanted.values()))
        self.assertEqual(statistics, {FREE: wanted})


class Check(unittest.TestCase):
    def test_faults(self):
        path = EXAMPLES / "early-free.mlir"
        verdict, log = tenure.check(path, sarif=True), tool("tenure", "check", path)
        self.assertFalse(verdict)
        shown = [
            re.sub(r"\n|$", f" [{fault.rule}]\n", str(fault), count=1) for fault in verdict.faults
        ]
        wanted = [line for line in log.splitlines() if line.startswith(str(path))]
        self.assertEqual("\n".join(shown).splitlines(), wanted)
        self.assertEqual((verdict.functions, verdict.allocations, verdict.has_frees), (1, 1, True))
        self.assertEqual(verdict.sarif, json.loads(tool("tenure", "check", "--format=sarif", path)))

    def test_assumptions(self):
        verdict = tenure.check(EXAMPLES / "external-call.mlir")
        self.assertTrue(verdict.proved)
        self.assertIn(
            ("external-function", ("@show",)), [(a.kind, a.names) for a in verdict.assumptions]
        )


class Report(unittest.TestCase):
    def test_formats(self):
        other = EXAMPLES / "sum.mlir"
        for keywords, flags in (
            ({}, []),
            ({"function": "block"}, ["--function=block"]),
            ({"compare": other}, [f"--compare={other}"]),
        ):
            with self.subTest(keywords):
                report, command = tenure.report(BLOCK, **keywords), ["tenure", "report", BLOCK]
                self.assertEqual(report.table, tool(*command, *flags))
                self.assertEqual(report.page, tool(*command, *flags, "--html"))
                self.assertEqual(report.data, json.loads(tool(*command, *flags, "--json")))
                self.assertEqual(report.usage()["function"], report.data["function"])

    def test_assumed_figures(self):
        text = """func.func @f(%m: index, %n: index) {
          scf.for %i = %m to %n step %n { %a = memref.alloc(%n) : memref<?xi8> }
          return
        }"""
        self.assertEqual(tenure.report(text, assume_size=100, assume_trips=7).usage()["peak"], 700)
        self.assertEqual(tenure.report(text, assume_size=100).usage()["peak"], 100)


class Pack(unittest.TestCase):
    def test_file(self):
        path = EXAMPLES / "buffers.csv"
        for given in (path, path.read_text(), path.read_bytes()):
            self.assertEqual(tenure.pack(given).csv, tool("tenure", "pack", path))

    def test_rows(self):
        rows = [
            {"id": 'a,1\n"b', "lower": 0, "upper": 12, "size": 8, "gaps": "2-5", "alignment": 4},
            {"lower": 2, "upper": 5, "size": 8},
            {"lower": 0, "upper": 12, "size": 4, "offset": 0},
        ]
        packing = tenure.pack(iter(rows), capacity=12, effort=10**6)
        self.assertEqual((packing.offsets, packing.height, packing.load), ((4, 4, 0), 12, 12))
        self.assertEqual(tenure.pack([]).offsets, ())


unittest.main()
