"""usage: networks.py NAME

Prints a small neural network, bufferized and with no frees. Its @main returns a checksum.

Each is written on tensors as an exporter would write it, with every layer and time step spelled
out, and is then bufferized by mlir-opt. The weights are seeded random numbers.
"""

import math
import random
import re
import struct
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from compiled import PEER, pipe

Sizes = tuple[int, ...]

# With no alignment, a buffer takes just its own bytes on the heap.
BUFFERIZE = ["--cse", "--one-shot-bufferize=buffer-alignment=0", "--canonicalize"]


@dataclass(frozen=True)
class Tensor:
    name: str
    sizes: Sizes

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{size}x' for size in self.sizes)}f32>"


def operands(tensors: Sequence[Tensor]) -> str:
    return f"{', '.join(t.name for t in tensors)} : {', '.join(t.type for t in tensors)}"


class Network:
    """The body of @main. Each method adds the ops of one operator, and returns its result."""

    def __init__(self) -> None:
        self.lines = ["%zero = arith.constant 0.0 : f32", "%one = arith.constant 1.0 : f32"]
        self.random = random.Random(1)

    def define(self, sizes: Sizes, op: str) -> Tensor:
        """`op` is the text up to the result's type."""
        result = Tensor(f"%t{len(self.lines)}", sizes)
        self.lines.append(f"{result.name} = {op} {result.type}")
        return result

    def weights(self, *sizes: int) -> Tensor:
        numbers = [self.random.uniform(-0.2, 0.2) for _ in range(math.prod(sizes))]
        digits = struct.pack(f"<{len(numbers)}f", *numbers).hex()
        return self.define(sizes, f'arith.constant dense<"0x{digits}"> :')

    def empty(self, sizes: Sizes) -> Tensor:
        return self.define(sizes, "tensor.empty() :")

    def structured(self, op: str, inputs: Sequence[Tensor], out: Tensor, body: str = "") -> Tensor:
        return self.define(
            out.sizes, f"{op} ins({operands(inputs)}) outs({operands([out])}) {body} ->"
        )

    def zeros(self, *sizes: int) -> Tensor:
        return self.define(
            sizes, f"linalg.fill ins(%zero : f32) outs({operands([self.empty(sizes)])}) ->"
        )

    def generic(self, indices: str, body: str, inputs: Sequence[Tensor], out: Tensor) -> Tensor:
        """`indices` is as for einsum. `body` makes %r from the inputs %a, %b and the output %o."""
        subscripts = re.split(",|->", indices)
        loops = list(dict.fromkeys("".join(subscripts)))
        maps = ", ".join(
            f"affine_map<({', '.join(loops)}) -> ({', '.join(s)})>" for s in subscripts
        )
        kinds = ", ".join('"parallel"' if i in subscripts[-1] else '"reduction"' for i in loops)
        arguments = ", ".join(f"%{name}: f32" for name in [*"ab"[: len(inputs)], "o"])
        op = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        return self.structured(
            op, inputs, out, f"{{\n^bb0({arguments}):\n{body}\nlinalg.yield %r : f32\n}}"
        )

    def map(self, body: str, *inputs: Tensor) -> Tensor:
        """An input of a lower rank is repeated along the last dimensions."""
        loops = "ijkl"[: len(inputs[0].sizes)]
        indices = ",".join(loops[: len(t.sizes)] for t in inputs)
        return self.generic(f"{indices}->{loops}", body, inputs, self.empty(inputs[0].sizes))

    def einsum(self, indices: str, *inputs: Tensor) -> Tensor:
        given, _, kept = indices.partition("->")
        sizes = dict(zip(given.replace(",", ""), (n for t in inputs for n in t.sizes), strict=True))
        product = "%p = arith.mulf %a, %b : f32\n%r = arith.addf %o, %p : f32"
        body = product if len(inputs) == 2 else "%r = arith.addf %o, %a : f32"
        return self.generic(indices, body, inputs, self.zeros(*(sizes[i] for i in kept)))

    def dense(self, x: Tensor, width: int) -> Tensor:
        return self.einsum("ik,kj->ij", x, self.weights(x.sizes[1], width))

    def window(self, op: str, x: Tensor, kernel: Tensor, stride: int, channels: int) -> Tensor:
        side = (x.sizes[1] - kernel.sizes[0]) // stride + 1
        steps = f"dilations = dense<1> : tensor<2xi64>, strides = dense<{stride}> : tensor<2xi64>"
        return self.structured(
            f"{op} {{{steps}}}", [x, kernel], self.zeros(1, side, side, channels)
        )

    def convolve(self, x: Tensor, channels: int) -> Tensor:
        _, side, _, depth = x.sizes
        border = self.zeros(1, side + 2, side + 2, depth)
        place = f"[0, 1, 1, 0] {list(x.sizes)} [1, 1, 1, 1]"
        padded = self.define(
            border.sizes, f"tensor.insert_slice {x.name} into {border.name}{place} : {x.type} into"
        )
        kernel = self.weights(3, 3, depth, channels)
        return self.window("linalg.conv_2d_nhwc_hwcf", padded, kernel, 1, channels)

    def text(self, output: Tensor) -> str:
        total = self.einsum("ijkl"[: len(output.sizes)] + "->", output)
        ending = [
            f"%sum = tensor.extract {total.name}[] : {total.type}",
            "%bits = arith.bitcast %sum : f32 to i32",
            "%checksum = arith.extui %bits : i32 to i64",
            "return %checksum : i64",
        ]
        return "\n".join(["func.func @main() -> i64 {", *self.lines, *ending, "}"])


ADD = "%r = arith.addf %a, %b : f32"
MULTIPLY = "%r = arith.mulf %a, %b : f32"
DIVIDE = "%r = arith.divf %a, %b : f32"
EXP = "%r = math.exp %a : f32"
TANH = "%r = math.tanh %a : f32"
RELU = "%r = arith.maximumf %a, %zero : f32"
OVER_ROOT = "%s = math.sqrt %b : f32\n%r = arith.divf %a, %s : f32"
SIGMOID = "%e = math.exp %a : f32\n%s = arith.addf %e, %one : f32\n%r = arith.divf %e, %s : f32"


def transformer(net: Network, depth: int) -> Tensor:
    """Blocks of attention and a feed-forward layer, over 64 tokens of width 64, with 4 heads."""

    def normalize(x: Tensor) -> Tensor:
        return net.map(OVER_ROOT, x, net.einsum("ij,ij->i", x, x))

    x = net.weights(64, 64)
    for _ in range(depth):
        normal = normalize(x)
        q, k, v = (net.einsum("ik,hkd->hid", normal, net.weights(4, 64, 16)) for _ in range(3))
        scores = net.map(EXP, net.einsum("hid,hjd->hij", q, k))
        attention = net.map(DIVIDE, scores, net.einsum("hij->hi", scores))
        heads = net.einsum("hij,hjd->hid", attention, v)
        x = net.map(ADD, x, net.einsum("hid,hdk->ik", heads, net.weights(4, 16, 64)))
        x = net.map(ADD, x, net.dense(net.map(RELU, net.dense(normalize(x), 256)), 64))
    return x


def cnn(net: Network, depth: int) -> Tensor:
    """Stages of a residual block and a pooling. Each halves the image, and doubles its channels."""
    x = net.weights(1, 32, 32, 3)
    for stage in range(depth):
        channels = 8 << stage
        x = net.map(RELU, net.convolve(x, channels))
        inner = net.convolve(net.map(RELU, net.convolve(x, channels)), channels)
        x = net.map(RELU, net.map(ADD, x, inner))
        x = net.window("linalg.pooling_nhwc_max", x, net.empty((2, 2)), 2, channels)
    return x


def rnn(net: Network, depth: int) -> Tensor:
    """An LSTM of width 64 on a batch of 32, with two time steps for each level of depth."""
    gates = [(net.weights(64, 64), net.weights(64, 64)) for _ in range(4)]
    hidden, cell = net.weights(32, 64), net.weights(32, 64)
    for _ in range(2 * depth):
        x = net.weights(32, 64)
        enter, forget, leave, fresh = (
            net.map(ADD, net.einsum("ik,kj->ij", x, w), net.einsum("ik,kj->ij", hidden, u))
            for w, u in gates
        )
        kept = net.map(MULTIPLY, net.map(SIGMOID, forget), cell)
        cell = net.map(ADD, kept, net.map(MULTIPLY, net.map(SIGMOID, enter), net.map(TANH, fresh)))
        hidden = net.map(MULTIPLY, net.map(SIGMOID, leave), net.map(TANH, cell))
    return hidden


NETWORKS: dict[str, Callable[[Network, int], Tensor]] = {
    "transformer": transformer,
    "CNN": cnn,
    "RNN": rnn,
}


def bufferized(name: str, depth: int = 3) -> str:
    net = Network()
    return pipe("bufferizing", [*PEER, *BUFFERIZE], net.text(NETWORKS[name](net, depth)))


def least_bytes(text: str) -> int:
    """The peak, were each buffer held only from its first use to its last.

    This reads the text for itself, so that the limit owes nothing to the tool that it measures. It
    relies on what the networks are: straight-line code on f32, whose only views are subviews.
    """
    buffer_of: dict[str, str] = {}
    sizes: dict[str, int] = {}
    uses: dict[str, list[int]] = {}
    for time, line in enumerate(text.splitlines()):
        if made := re.search(r"(%\w+) = memref\.alloc\(\) : memref<([\dx]*)f32>", line):
            buffer_of[made[1]] = made[1]
            sizes[made[1]] = 4 * math.prod(map(int, re.findall(r"\d+", made[2])))
        elif view := re.search(r"(%\w+) = memref\.subview (%\w+)", line):
            buffer_of[view[1]] = buffer_of[view[2]]
        else:
            for name in buffer_of.keys() & re.findall(r"%\w+", line):
                uses.setdefault(buffer_of[name], []).append(time)
    return max(
        sum(sizes[name] for name, times in uses.items() if times[0] <= start <= times[-1])
        for start, *_ in uses.values()
    )


def fixed_bytes(text: str) -> int:
    """Add up the stack slots and the writable globals, as if all were there at once."""
    kinds = re.findall(r"memref\.(?:alloca\(\)|global(?! \S* ?constant)).*?memref<(\w+)", text)
    parts = ([int(number) for number in re.findall(r"\d+", kind)] for kind in kinds)
    return sum(math.prod(sizes) * ((bits + 7) // 8) for *sizes, bits in parts)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in NETWORKS:
        sys.exit(f"usage: networks.py {'|'.join(NETWORKS)}")
    print(bufferized(sys.argv[1]), end="")
