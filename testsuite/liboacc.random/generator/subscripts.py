"""Usage: subscripts.py FIRST COUNT

Prints a Fortran program whose nests read and write one array at random subscripts, so that some of
their loops are independent and some are not.  Each runs on the device, and then on the host.
"""

import random
import sys
from typing import NamedTuple

# Loops go from 2 to at most 5, and subscripts from 1 to N.
N = 10


class Storage(NamedTuple):
    """How a routine holds the array.  Its two names may be one array, overlap or be apart, by `shift`."""

    declaration: str = "integer :: a(:, :, :)"
    start: str = ""
    names: tuple[str, str] = ("a", "a")
    end: str = ""
    clause: str = ""
    is_sequence: bool = False


POINTERS = "integer, target :: a(:, :, :), b(n, n, n)\n  integer, pointer :: p(:, :, :), q(:, :, :)"
BOXES = Storage(start="boxes(1)%u = a + 1; boxes(2)%u = a", end="a = boxes(1)%u + 3 * boxes(2)%u",
                clause="copyin(boxes) copy(boxes(1)%u, boxes(2)%u)", is_sequence=True)
STORAGES = [
    Storage("integer :: a(n, n, n)", is_sequence=True),
    Storage("integer :: a(0:n, -1:n, n)", is_sequence=True),
    Storage(),
    Storage("integer :: a(0:, -1:, :)"),
    Storage(start="held = a", names=("held", "held"), end="a = held", is_sequence=True),
    Storage(start="box%u = a", names=("box%u", "box%u"), end="a = box%u", is_sequence=True),
    Storage(POINTERS, "p => a(:, 2:, :)", ("p", "p")),
    Storage(POINTERS, "p => a; q => a(:, :, 1 + shift:)", ("p", "q"), clause="copy(a)"),
    Storage(POINTERS, "b = 5; p => a; q => a; if (shift == 1) q => b", ("p", "q"), clause="copy(a, b)"),
    BOXES._replace(names=("boxes(n / 5)%u", "boxes(2 - shift)%u")),
    BOXES._replace(names=("boxes(once)%u", "boxes(1 + shift)%u")),
]

MODULE = """module shared
  implicit none
  type grid
    integer, allocatable :: u(:, :, :)
  end type
  type(grid) :: box, boxes(2)
  integer, allocatable :: held(:, :, :)
contains
  subroutine as_sequence(x, at)
    !$acc routine seq
    integer :: x(*), at
    x(at) = iand(x(1) + 3 * x(at), 1023)
  end subroutine
  subroutine renumbered(x, i, j, k)
    !$acc routine seq
    integer :: x(0:, 0:, 0:), i, j, k
    x(i, j, k) = iand(x(i, j, k) + i + 5 * j + 7 * k, 1023)
  end subroutine
end module
"""


def subscript(chance: random.Random, own: str) -> str:
    other = chance.choice("ijk")
    rare = [f"{own} + 1", f"{own} - 1", f"{own} + shift", f"{own} - shift", f"7 - {own}", f"2 * {own} - 1",
            "1", "2", "3", "shift + 2", f"table({other})", other]
    return own if chance.random() < 0.68 else chance.choice(rare)


def subscripts(chance: random.Random, order: list[str]) -> list[str]:
    return [subscript(chance, index) for index in order]


def statement(chance: random.Random, storage: Storage, order: list[str]) -> str:
    name, other = storage.names
    target, source = subscripts(chance, order), subscripts(chance, order)
    kind = chance.random()
    if kind < 0.1 and storage.is_sequence:
        return f"call as_sequence({name}({', '.join(target)}), {chance.choice(['2', 'n + 1', 'n + 2'])})"
    if kind < 0.2:
        return f"call renumbered({name}, {', '.join(target)})"
    if kind < 0.35:
        axis = chance.randrange(3)
        target[axis], source[axis] = "2:5", chance.choice(["2:5", "3:6", "5:2:-1"])
    return f"{name}({', '.join(target)}) = iand(3 * {other}({', '.join(source)}) + i + 2 * j + 5 * k, 1023)"


def header(chance: random.Random, index: str, outer: list[str]) -> str:
    bounds = ["2, 5"] * 5 + ["5, 2, -1", "2, 5, 2", "2, table(3)"]
    for around in outer:
        bounds += [f"2, {around}", f"2, table({around})"]
    return f"do {index} = {chance.choice(bounds)}"


def routine(number: int) -> str:
    chance = random.Random(number)
    storage = chance.choice(STORAGES)
    order, loops = chance.sample("ijk", 3), chance.sample("ijk", 3)
    nest = [header(chance, index, loops[:depth]) for depth, index in enumerate(loops)]
    nest += [statement(chance, storage, order) for _ in range(chance.choice([1, 1, 2]))]
    nest += ["end do"] * 3
    clauses = f"if(on) {storage.clause}"
    if "once" in storage.names[0]:
        region = [f"!$acc kernels {clauses}", "do once = 1, 2", *nest, "end do", "!$acc end kernels"]
    elif chance.random() < 0.7:
        region = [f"!$acc kernels {clauses}", *nest, "!$acc end kernels"]
    else:
        region = [f"!$acc parallel loop gang {clauses}", "do once = 1, table(1) - 2", *nest, "end do"]
    lines = [f"subroutine case{number}(on, a, n, shift, table)", "use shared", "logical :: on",
             "integer :: n, shift, table(7), i, j, k, once", storage.declaration, storage.start, *region,
             storage.end]
    return "\n  ".join(line for line in lines if line) + "\nend subroutine\n"


def main() -> None:
    first, count = map(int, sys.argv[1:])
    numbers = range(first, first + count)
    print(MODULE + "module cases\ncontains\n" + "".join(map(routine, numbers)) + "end module")
    print(f"""program subscripts
  use cases
  integer, parameter :: n = {N}, table(7) = [3, 5, 4, 2, 5, 3, 2]
  integer :: start(n + 2, n + 2, n + 2), found(n + 2, n + 2, n + 2), expected(n + 2, n + 2, n + 2), shift, i
  start = reshape([(mod(37 * i, 1009), i = 1, size(start))], shape(start))
  do shift = 0, 1""")
    for number in numbers:
        print(f"""    found = start
    expected = start
    call case{number}(.true., found, n, shift, table)
    call case{number}(.false., expected, n, shift, table)
    if (any(found /= expected)) error stop 'case {number} is wrong'""")
    print("  end do\nend program")


main()
