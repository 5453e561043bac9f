"""Generate SIMD code from Python, and have it inlined into Numba functions.

A function that is decorated with `unrolled` runs once, at compile time. Its operations on `Vector` and
`Address` compute nothing themselves: each emits an LLVM instruction. So its Python loops are unrolled, and
its variables become registers. LLVM's portable vector type becomes AVX-512, AVX2 or NEON as the CPU allows.

A lane is one element of an array: a float64, or a complex64, whose parts are treated as two real numbers side
by side. So the same code evolves a complex state in single precision for the price of a real one in double.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from spinkernel.engines.sectors import zeros

LANE_BITS = 3
LANES = 1 << LANE_BITS

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_PAIRS = ir.VectorType(ir.FloatType(), 2 * LANES)


def factors_for(states: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """Convert real factors so that they can multiply these states lane by lane.

    For complex64 states each factor is repeated, for the real and for the imaginary part.
    """
    if states.dtype != np.complex64:
        return factors
    doubled = zeros(1, factors.size, np.complex64).reshape(factors.shape)
    doubled.real = doubled.imag = factors
    return doubled


@dataclass(frozen=True)
class Vector:
    """Eight lanes in a register. Arithmetic acts lane by lane, and emits its instruction to `builder`."""

    builder: ir.IRBuilder
    value: ir.Value

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.builder, self.builder.fadd(*_alike(self, other)))

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.builder, self.builder.fsub(*_alike(self, other)))

    def __mul__(self, other: "Vector") -> "Vector":
        return Vector(self.builder, self.builder.fmul(*_alike(self, other)))

    def plus_product(self, left: "Vector", right: "Vector") -> "Vector":
        """Return self + left × right, as a fused multiply-add."""
        values = _alike(left, right, self)
        kind = values[0].type
        name = f"llvm.fmuladd.v{kind.count}{kind.element.intrinsic_name}"
        fused = declared(self.builder, name, ir.FunctionType(kind, [kind] * 3))
        return Vector(self.builder, self.builder.call(fused, values))

    def constant(self, values: list[float]) -> "Vector":
        """Return a new vector that holds these eight numbers."""
        return Vector(self.builder, _DOUBLES(values))

    def swapped(self, bits: int) -> "Vector":
        """Permute the lanes: lane i of the result is lane i XOR `bits` of this vector."""
        count = self.value.type.count
        order = [place ^ (bits * count // LANES) for place in range(count)]
        return Vector(self.builder, _shuffled(self.builder, self.value, order))


@dataclass(frozen=True)
class Address:
    """A pointer into an array. Adding an integer moves it on by that many elements."""

    builder: ir.IRBuilder
    pointer: ir.Value
    kind: ir.VectorType = _DOUBLES

    def __add__(self, offset: int | ir.Value) -> "Address":
        index = ir.IntType(64)(offset) if isinstance(offset, int) else offset
        return Address(self.builder, self.builder.gep(self.pointer, [index]), self.kind)

    def scalar(self) -> ir.Value:
        """Load the one element at this address."""
        return self.builder.load(self.pointer)

    def broadcast(self) -> Vector:
        """Load the one element at this address into all lanes."""
        lane = self.builder.load(self.builder.bitcast(self.pointer, ir.DoubleType().as_pointer()))
        return Vector(self.builder, self.builder.bitcast(_broadcast(self.builder, lane).value, self.kind))

    def load(self) -> Vector:
        """Load the eight elements that start at this address."""
        return Vector(self.builder, self.builder.load(self._as_vector(), align=8))

    def store(self, vector: Vector) -> None:
        """Write a vector to the eight elements that start at this address."""
        self.builder.store(vector.value, self._as_vector(), align=8)

    def _as_vector(self) -> ir.Value:
        """Return this address as an LLVM pointer to a whole vector."""
        return self.builder.bitcast(self.pointer, self.kind.as_pointer())


def declared(builder: ir.IRBuilder, name: str, signature: ir.FunctionType) -> ir.Function:
    """Return a function of LLVM or of the C library, which is declared in the module on first use."""
    return builder.module.globals.get(name) or ir.Function(builder.module, signature, name)


def _alike(*vectors: Vector) -> list[ir.Value]:
    """Bring vectors to one type. If any is complex64, float64 lanes are rounded and repeated to match."""
    builder, values = vectors[0].builder, [vector.value for vector in vectors]
    if all(value.type == _DOUBLES for value in values):
        return values
    singles, twice = ir.VectorType(ir.FloatType(), LANES), [place // 2 for place in range(2 * LANES)]
    return [
        value if value.type == _PAIRS else _shuffled(builder, builder.fptrunc(value, singles), twice)
        for value in values
    ]


def _shuffled(builder: ir.IRBuilder, value: ir.Value, order: list[int]) -> ir.Value:
    """Return an LLVM vector whose element i is element `order[i]` of `value`."""
    return builder.shuffle_vector(value, value, ir.VectorType(ir.IntType(32), len(order))(order))


def _broadcast(builder: ir.IRBuilder, number: ir.Value) -> Vector:
    """Return a vector with this float64 in every lane."""
    single = builder.insert_element(_DOUBLES(None), number, ir.IntType(32)(0))
    return Vector(builder, _shuffled(builder, single, [0] * LANES))


def unrolled(routine: Callable[..., ir.Value | None]) -> Any:
    """Turn a code generator into a Numba intrinsic, which is called with one tuple of arguments.

    `routine` runs once, at compile time. It gets each array as the `Address` of its start, each float64 as a
    `Vector` with that number in all lanes, and each integer as an LLVM value. It may return an integer.
    """

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, packed: Any) -> ir.Value:
        """Unpack the tuple and run `routine` on it. Numba calls this where the intrinsic is used."""

        def wrap(kind: types.Type, value: ir.Value) -> Address | Vector | ir.Value:
            """Convert one argument from its Numba type to what `routine` expects."""
            if isinstance(kind, types.Array):
                start = cgutils.create_struct_proxy(kind)(context, builder, value=value).data
                return Address(builder, start, _PAIRS if kind.dtype == types.complex64 else _DOUBLES)
            return _broadcast(builder, value) if kind == types.float64 else value

        kinds = signature.args[0]
        values = [builder.extract_value(packed[0], place) for place in range(len(kinds))]
        result = routine(*map(wrap, kinds, values))
        return ir.IntType(64)(0) if result is None else result

    return intrinsic(lambda _, arguments: (types.int64(arguments), generate))
