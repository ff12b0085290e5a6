"""The benchmarks. Each gives one section of the page: its method, and a table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

import compiled
import networks
import packing
import workloads as w
from extremes import EXTREMES, reallocs, selects
from measure import Command, RunError, TooSlowError, cost, least_costs, peak_bytes
from workloads import Shape

PEER = ["mlir-opt-22", "--mlir-disable-threading"]
ONE_THREAD = "--mlir-disable-threading"
DEALLOCATE = "--buffer-deallocation-pipeline"
TIGHTEN = "--optimize-allocation-liveness"
PIPELINE = "--tenure-pipeline"
MB = 1_000_000

# These are the passes of Tenure's pipeline that mlir-opt has too.
PEER_PIPELINE = (
    "--pass-pipeline=builtin.module(canonicalize,func.func(promote-buffers-to-stack),sroa,mem2reg,"
    "cse,loop-invariant-code-motion,cse,canonicalize,symbol-dce,func.func(buffer-loop-hoisting),"
    "buffer-deallocation-pipeline,func.func(optimize-allocation-liveness))"
)

# The sizes are those at which mlir-opt takes about a second. It refuses loops made of branches.
RACES: list[tuple[Shape, int, str]] = [
    (w.functions, 1000, DEALLOCATE),
    (w.layers, 1000, DEALLOCATE),
    (w.calls, 1000, DEALLOCATE),
    (w.diamonds, 23, DEALLOCATE),
    (w.ifs, 800, DEALLOCATE),
    (w.loops, 400, DEALLOCATE),
    (w.wide, 300, DEALLOCATE),
    (w.nest, 300, DEALLOCATE),
    (w.slots, 3000, "--mem2reg"),
    (w.scfslots, 10000, "--mem2reg"),
    (w.redundant, 100000, "--cse"),
    (w.functions, 5000, ""),
]
# The indentation of a nest makes its output quadratic.
GROWING = [(shape, flag) for shape, _, flag in RACES if flag and shape is not w.nest]
GROWING.append((w.cfloops, DEALLOCATE))


@dataclass(frozen=True)
class Bench:
    tool: Path
    folder: Path
    tiny: bool

    @property
    def runs(self) -> int:
        return 1 if self.tiny else 3

    def source(self, shape: Shape, n: int) -> Path:
        return w.write(shape, min(n, 3) if self.tiny else n, self.folder)

    def tenure(self, source: Path, flag: str, threads: str = ONE_THREAD) -> Command:
        return [self.tool, threads, *flag.split(), source, "-o", self.folder / "out"]

    def peer(self, source: Path, flag: str) -> Command:
        return [*PEER, *flag.split(), source, "-o", self.folder / "out"]


@dataclass
class Section:
    title: str
    method: str
    columns: list[str]  # one that holds numbers ends with a colon
    rows: list[list[str]] = field(default_factory=list)
    bars: dict[str, float] = field(default_factory=dict)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f}"


def megabytes(count: int) -> str:
    return f"{count / MB:,.1f}"


def speed(bench: Bench) -> Section:
    empty = bench.folder / "empty.mlir"
    empty.touch()
    idle = least_costs([bench.peer(empty, ""), bench.tenure(empty, "")], 3 * bench.runs)
    section = Section(
        "Speed",
        "CPU time and peak memory from file to file, on one thread. The speed-up is the time of "
        "`mlir-opt`, less its start-up, over Tenure's whole time. On an empty file, `mlir-opt` "
        f"takes {ms(idle[0].cpu)} ms and Tenure {ms(idle[1].cpu)} ms. Where `mlir-opt` is worse "
        "than linear, the speed-up depends on N.",
        [
            *("Workload", "N:", "Pass", "`mlir-opt`, ms:", "Tenure, ms:", "Speed-up:"),
            *("`mlir-opt`, MB:", "Tenure, MB:"),
        ],
    )
    for shape, n, flag in RACES:
        source = bench.source(shape, n)
        commands = [bench.peer(source, flag), bench.tenure(source, flag)]
        theirs, ours = least_costs(commands, bench.runs)
        ratio = max(theirs.cpu - idle[0].cpu, 0) / ours.cpu
        work = "deallocation" if flag == DEALLOCATE else flag.lstrip("-") or "no pass"
        times = [ms(theirs.cpu), ms(ours.cpu), f"{ratio:,.1f}"]
        memory = [megabytes(peak_bytes(command)) for command in commands]
        section.rows.append([shape.__name__, f"{n:,}", work, *times, *memory])
        section.bars[f"{shape.__name__}, {work}"] = ratio
    return section


def pipeline_sources(bench: Bench) -> dict[str, Path]:
    """mlir-opt's deallocation takes no loop of branches, which `slots` has."""
    shapes = [(shape, n) for shape, n, flag in RACES if flag and shape is not w.slots]
    sources = {shape.__name__: bench.source(shape, n) for shape, n in shapes}
    for name in list(networks.NETWORKS)[: 1 if bench.tiny else None]:
        sources[name] = bench.folder / f"{name}.mlir"
        text = networks.bufferized(name, 1) if bench.tiny else networks.bufferized(name)
        sources[name].write_text(text, encoding="utf-8")
    return sources


def pipeline(bench: Bench) -> Section:
    section = Section(
        "The whole pipeline",
        f"`{PIPELINE}` beside those of its passes that `mlir-opt` has, measured in the same way. "
        "The last three are the networks of `bench/networks.py`, whose text is mostly weights.",
        ["Workload", "Input, MB:", "`mlir-opt`, ms:", "Tenure, ms:", "Speed-up:"],
    )
    empty = bench.folder / "empty.mlir"
    empty.touch()
    [idle] = least_costs([bench.peer(empty, "")], 3 * bench.runs)
    for name, source in pipeline_sources(bench).items():
        commands = [bench.peer(source, PEER_PIPELINE), bench.tenure(source, PIPELINE)]
        theirs, ours = least_costs(commands, bench.runs)
        ratio = max(theirs.cpu - idle.cpu, 0) / ours.cpu
        figures = [ms(theirs.cpu), ms(ours.cpu), f"{ratio:,.1f}"]
        section.rows.append([name, f"{source.stat().st_size / MB:.2f}", *figures])
    return section


def growth_row(bench: Bench, shape: Shape, flag: str, length: int, factor: int) -> list[str]:
    n = w.size_for(shape, length)
    sources = [bench.source(shape, size) for size in (n, factor * n)]
    commands = [bench.tenure(source, flag) for source in sources]
    try:
        cost(commands[1], cpu_limit=3)
    except TooSlowError:
        if length < MB // 100:
            raise
        return growth_row(bench, shape, flag, length // 4, factor)
    small, large = least_costs(commands, bench.runs)
    per_byte = peak_bytes(commands[1]) / sources[1].stat().st_size
    ratios = [f"{large.cpu / small.cpu:.1f}", f"{per_byte:.1f}"]
    return [shape.__name__, f"{n:,}", ms(small.cpu), ms(large.cpu), *ratios]


def growth(bench: Bench) -> Section:
    section = Section(
        "Growth",
        "Tenure alone, with the same passes and then with the pipeline, on about 2 MB of text and "
        "on ten times as much. Linear growth is 10. Memory is the larger run's peak, as a multiple "
        "of its input. Here and below, N is cut to a quarter while a run takes over 3 s.",
        [
            *("Workload", "N:", "At N, ms:", "At 10N, ms:", "Growth:", "Memory:"),
            *("Pipeline's growth:", "Pipeline's memory:"),
        ],
    )
    for shape, flag in GROWING:
        whole = growth_row(bench, shape, PIPELINE, 2 * MB, 10)
        section.rows.append([*growth_row(bench, shape, flag, 2 * MB, 10), *whole[-2:]])
    return section


def extremes(bench: Bench) -> Section:
    return Section(
        "Extreme shapes",
        f"`{PIPELINE}` on modules that each stretch one dimension (`bench/extremes.py`), at about "
        "0.25 MB and at four times as much. Linear growth is 4, and quadratic growth 16.",
        ["Workload", "N:", "At N, ms:", "At 4N, ms:", "Growth:", "Memory:"],
        [growth_row(bench, shape, PIPELINE, MB // 4, 4) for shape in EXTREMES],
    )


def constants(bench: Bench) -> Section:
    source = w.write(w.constants, 1 if bench.tiny else 191, bench.folder)
    length = source.stat().st_size
    commands: dict[str, Command] = {
        "`dd bs=1M`": ["dd", "bs=1M", f"if={source}", f"of={bench.folder / 'out'}"],
        "Tenure": bench.tenure(source, DEALLOCATE),
        "`mlir-opt`": bench.peer(source, DEALLOCATE),
    }
    costs = least_costs(list(commands.values()), bench.runs)
    section = Section(
        "Large constants",
        f"Deallocation of a module of {megabytes(length)} MB that is nearly all weights, beside a "
        "plain copy of the file. Memory is a multiple of the file's size.",
        ["Tool", "CPU, ms:", "Wall, ms:", "CPU over `dd`:", "Memory:"],
    )
    for (name, command), spent in zip(commands.items(), costs, strict=True):
        ratios = [f"{spent.cpu / costs[0].cpu:.1f}", f"{peak_bytes(command) / length:.2f}"]
        section.rows.append([name, ms(spent.cpu), ms(spent.wall), *ratios])
    return section


def threads(bench: Bench) -> Section:
    source = bench.source(w.functions, 50_000)
    section = Section(
        "Threads",
        f"Wall time on 50,000 functions ({megabytes(source.stat().st_size)} MB).",
        ["Pass", "`--threads=1`, ms:", "`--threads=2`, ms:", "Speed-up:"],
    )
    for flag in (DEALLOCATE, PIPELINE):
        commands = [bench.tenure(source, flag, f"--threads={count}") for count in (1, 2)]
        one, two = least_costs(commands, bench.runs)
        section.rows.append([f"`{flag}`", ms(one.wall), ms(two.wall), f"{one.wall / two.wall:.2f}"])
    return section


def checker(bench: Bench) -> Section:
    section = Section(
        "The checker",
        "`tenure check --strict`, which must prove each of these chains of N buffers after "
        "deallocation.",
        ["Workload", "N:", "Input, MB:", "CPU, ms:", "Memory, MB:"],
    )
    freed = bench.folder / "out"
    for shape in (w.calls, w.ifs, w.diamonds, w.loops, selects, reallocs):
        cost(bench.tenure(bench.source(shape, 100_000), DEALLOCATE))
        command: Command = [bench.tool.with_name("tenure"), "check", "--strict", freed]
        figures = [ms(cost(command).cpu), megabytes(peak_bytes(command))]
        section.rows.append([shape.__name__, "100,000", megabytes(freed.stat().st_size), *figures])
    return section


def packer(bench: Bench) -> Section:
    section = Section(
        "The packer",
        "CPU time of `tenure pack` on 100,000 buffers of random sizes and on a million, with the "
        "lifetimes of `bench/packing.py`. Linear growth is 10.",
        ["Lifetimes", "At 100,000, ms:", "At a million, ms:", "Growth:"],
    )
    sizes = (3, 30) if bench.tiny else (100_000, 1_000_000)
    for problem in packing.PROBLEMS:
        sources = [packing.write(problem, n, bench.folder) for n in sizes]
        commands: list[Command] = [[bench.tool.with_name("tenure"), "pack", s] for s in sources]
        small, large = least_costs(commands, bench.runs)
        growth = f"{large.cpu / small.cpu:.1f}"
        section.rows.append([problem.__name__, ms(small.cpu), ms(large.cpu), growth])
    return section


def program_rows(bench: Bench, name: str, text: str, heap: Path) -> list[list[str]]:
    source = bench.folder / "program.mlir"
    source.write_text(text, encoding="utf-8")
    commands = {
        "`mlir-opt`": bench.peer(source, DEALLOCATE),
        "Tenure": bench.tenure(source, DEALLOCATE),
        f"`{PIPELINE}`": bench.tenure(source, PIPELINE),
    }
    expected = compiled.heap_use(text, heap).result
    rows, entries = [], []
    for index, (tool, command) in enumerate(commands.items()):
        cost(command)
        output = (bench.folder / "out").read_text(encoding="utf-8")
        run = compiled.heap_use(output, heap)
        if run.result != expected or run.leaks:
            raise RunError(f"{name} leaks or changes its result under {tool}")
        rows.append([name, tool, f"{run.peak:,}", f"{2 * run.allocs:,}"])
        entries.append(compiled.load_optimised(output, bench.folder / f"{name}-{index}.so"))
    times = compiled.seconds_per_call(entries, 1 if bench.tiny else 500)
    return [[*row, f"{time * 1e6:,.1f}"] for row, time in zip(rows, times, strict=True)]


def programs(bench: Bench) -> Section:
    texts = {
        "accel": compiled.example("accel"),
        "transformer-block": compiled.example("transformer-block"),
        "loops": compiled.with_main(w.loops, 20),
        "ifs": compiled.with_main(w.ifs, 50),
    }
    section = Section(
        "The compiled programs",
        "The two examples, 20 loops and 50 conditionals, after each tool's deallocation and after "
        "Tenure's whole pipeline. Peak heap and calls to allocate or free are counted on the "
        "tests' heap, where each output must give the input's result and leak nothing. Time is "
        "for one call of `@main` from Python, built by `clang -O2` with the system's `malloc`: "
        "the best of nine batches.",
        ["Program", "Through", "Peak heap, bytes:", "Allocator calls:", "Time, µs:"],
    )
    heap = compiled.build_heap(bench.folder)
    for name, text in list(texts.items())[: 1 if bench.tiny else None]:
        section.rows += program_rows(bench, name, text, heap)
    return section


def peaks(bench: Bench, name: str, text: str, heap: Path) -> list[int]:
    """In the order of the columns of `models`."""
    source = bench.folder / "program.mlir"
    source.write_text(text, encoding="utf-8")
    flags = [DEALLOCATE, f"{DEALLOCATE} {TIGHTEN}"]
    commands = [bench.peer(source, flag) for flag in flags]
    commands += [bench.tenure(source, flag) for flag in [*flags, PIPELINE]]
    expected = compiled.heap_use(text, heap).result
    found = []
    for command in commands:
        cost(command)
        output = (bench.folder / "out").read_text(encoding="utf-8")
        run = compiled.heap_use(output, heap)
        if run.result != expected or run.leaks:
            raise RunError(f"{name} leaks or changes its result under {command}")
        found.append(run.peak + networks.fixed_bytes(output))
    return found


def models(bench: Bench) -> Section:
    section = Section(
        "The footprint of three models",
        "Small networks from `bench/networks.py`, bufferized by `mlir-opt`. The least is the peak "
        "if each buffer were held only from its first use to its last, which no placement of "
        "allocations and frees can beat. The other columns are multiples of it: all stack slots "
        "and writable globals, and the peak of a run on the tests' heap, where each output must "
        "give the input's result and leak nothing. "
        f"Liveness is deallocation and then `{TIGHTEN}`.",
        [
            "Model",
            "Least, bytes:",
            "`mlir-opt`, deallocation:",
            "`mlir-opt`, liveness:",
            "Tenure, deallocation:",
            "Tenure, liveness:",
            f"`{PIPELINE}`:",
        ],
    )
    heap = compiled.build_heap(bench.folder)
    ratios = []
    for name in list(networks.NETWORKS)[: 1 if bench.tiny else None]:
        text = networks.bufferized(name, 1) if bench.tiny else networks.bufferized(name)
        least = networks.least_bytes(text)
        ratios.append([peak / least for peak in peaks(bench, name, text, heap)])
        section.rows.append([name, f"{least:,}", *(f"{ratio:.2f}" for ratio in ratios[-1])])
    means = [f"{geometric_mean(column):.2f}" for column in zip(*ratios, strict=True)]
    section.rows.append(["geometric mean", "", *means])
    return section


PARTS: dict[str, Callable[[Bench], Section]] = {
    part.__name__: part
    for part in (
        *(speed, pipeline, growth, extremes, constants, threads),
        *(checker, packer, programs, models),
    )
}
