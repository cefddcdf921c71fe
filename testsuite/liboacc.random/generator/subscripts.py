"""Usage: subscripts.py FIRST COUNT

Prints a Fortran program whose nests read and write one array at random subscripts, so that some of
their loops are independent and some are not.  Each runs on the device, and then on the host.
"""

import random
import sys

# Loops go from 2 to at most 5, and subscripts from 1 to N.
N = 10

# How the routine declares the array, what it does first, and its name there.
STORAGES = [
    ("integer :: a(n, n, n)", "", "a"),
    ("integer :: a(0:n, -1:n, n)", "", "a"),
    ("integer :: a(:, :, :)", "", "a"),
    ("integer :: a(0:, -1:, :)", "", "a"),
    ("integer, target :: a(:, :, :)\n  integer, pointer :: p(:, :, :)", "p => a(:, 2:, :)", "p"),
    ("integer :: a(:, :, :)", "held = a", "held"),
    ("integer :: a(:, :, :)", "box%u = a", "box%u"),
]

MODULE = """module shared
  implicit none
  type grid
    integer, allocatable :: u(:, :, :)
  end type
  type(grid) :: box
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


def statement(chance: random.Random, name: str, is_sequence: bool, order: list[str]) -> str:
    target, source = subscripts(chance, order), subscripts(chance, order)
    kind = chance.random()
    if kind < 0.1 and is_sequence:
        return f"call as_sequence({name}({', '.join(target)}), {chance.choice(['2', 'n + 1', 'n + 2'])})"
    if kind < 0.2:
        return f"call renumbered({name}, {', '.join(target)})"
    if kind < 0.35:
        axis = chance.randrange(3)
        target[axis], source[axis] = "2:5", chance.choice(["2:5", "3:6", "5:2:-1"])
    return f"{name}({', '.join(target)}) = iand(3 * {name}({', '.join(source)}) + i + 2 * j + 5 * k, 1023)"


def header(chance: random.Random, index: str, outer: list[str]) -> str:
    bounds = ["2, 5"] * 5 + ["5, 2, -1", "2, 5, 2", "2, table(3)"]
    for around in outer:
        bounds += [f"2, {around}", f"2, table({around})"]
    return f"do {index} = {chance.choice(bounds)}"


def routine(number: int) -> str:
    chance = random.Random(number)
    declaration, start, name = chance.choice(STORAGES)
    is_sequence = ":)" not in declaration or start.endswith("= a")
    order, loops = chance.sample("ijk", 3), chance.sample("ijk", 3)
    nest = [header(chance, index, loops[:depth]) for depth, index in enumerate(loops)]
    nest += [statement(chance, name, is_sequence, order) for _ in range(chance.choice([1, 1, 2]))]
    nest += ["end do"] * 3
    if chance.random() < 0.7:
        region = ["!$acc kernels if(on)", *nest, "!$acc end kernels"]
    else:
        region = ["!$acc parallel loop gang if(on)", "do once = 1, table(1) - 2", *nest, "end do"]
    lines = [f"subroutine case{number}(on, a, n, shift, table)", "use shared", "logical :: on",
             "integer :: n, shift, table(7), i, j, k, once", declaration, start, *region,
             f"a = {name}" if start.endswith("= a") else ""]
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
