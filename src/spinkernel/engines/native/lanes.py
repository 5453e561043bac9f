"""Write straight-line vector code in Python, and have it inlined into Numba functions.

The code uses LLVM's portable vector type, which becomes AVX-512, AVX2 or NEON as the CPU allows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANE_BITS = 3
LANES = 1 << LANE_BITS

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_SHUFFLE = ir.VectorType(ir.IntType(32), LANES)


@dataclass(frozen=True)
class Vector:
    """Eight float64 in a register."""

    builder: ir.IRBuilder
    value: ir.Value

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.builder, self.builder.fadd(self.value, other.value))

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.builder, self.builder.fsub(self.value, other.value))

    def __mul__(self, other: "Vector") -> "Vector":
        return Vector(self.builder, self.builder.fmul(self.value, other.value))

    def plus_product(self, left: "Vector", right: "Vector") -> "Vector":
        signature = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(self.builder.module, signature, f"llvm.fmuladd.v{LANES}f64")
        return Vector(self.builder, self.builder.call(fused, [left.value, right.value, self.value]))

    def constant(self, values: list[float]) -> "Vector":
        return Vector(self.builder, _VECTOR(values))

    def swapped(self, bits: int) -> "Vector":
        """Each lane trades places with the one whose number differs in these bits."""
        order = _SHUFFLE([lane ^ bits for lane in range(LANES)])
        return Vector(self.builder, self.builder.shuffle_vector(self.value, self.value, order))


@dataclass(frozen=True)
class Address:
    """A place in an array. Adding to it moves on by that many elements."""

    builder: ir.IRBuilder
    pointer: ir.Value

    def __add__(self, offset: int | ir.Value) -> "Address":
        index = ir.IntType(64)(offset) if isinstance(offset, int) else offset
        return Address(self.builder, self.builder.gep(self.pointer, [index]))

    def scalar(self) -> ir.Value:
        return self.builder.load(self.pointer)

    def broadcast(self) -> Vector:
        return _broadcast(self.builder, self.scalar())

    def load(self) -> Vector:
        return Vector(self.builder, self.builder.load(self._as_vector(), align=8))

    def store(self, vector: Vector) -> None:
        self.builder.store(vector.value, self._as_vector(), align=8)

    def _as_vector(self) -> ir.Value:
        return self.builder.bitcast(self.pointer, _VECTOR.as_pointer())


def _broadcast(builder: ir.IRBuilder, number: ir.Value) -> Vector:
    single = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return Vector(builder, builder.shuffle_vector(single, single, _SHUFFLE(None)))


def unrolled(routine: Callable[..., ir.Value | None]) -> Any:
    """Make `routine` callable from Numba with one tuple of arguments.

    It runs once, at compile time. It gets each array as the `Address` of its start and each float as a
    `Vector`, and may return an integer.
    """

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, packed: Any) -> ir.Value:
        def wrap(kind: types.Type, value: ir.Value) -> Address | Vector | ir.Value:
            if isinstance(kind, types.Array):
                return Address(builder, context.make_array(kind)(context, builder, value).data)
            return _broadcast(builder, value) if kind == types.float64 else value

        result = routine(*map(wrap, signature.args[0], cgutils.unpack_tuple(builder, packed[0])))
        return ir.IntType(64)(0) if result is None else result

    return intrinsic(lambda _, arguments: (types.int64(arguments), generate))
