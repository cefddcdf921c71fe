#!/usr/bin/env python3
"""Usage: updates.py FIRST COUNT

Prints a C program whose lanes update the same few arrays again and again, as line solvers do.  The
distances between the elements come from the run, and are at times 0.  It checks each case against the host.
"""

import sys
from random import choice, randint, random, seed

START = """#include <stdio.h>
#include <string.h>
enum { LINES = 40, ROOM = 256, LEVELS = 5 };
typedef unsigned cell;
static cell data[2][3][LINES][ROOM];
static volatile int strides[][2] = {{1, 16}, {3, 1}, {1, 1}, {0, 7}, {2, 0}, {1, 2}};
#define PARAMETERS cell *restrict a, cell *b, cell *c, int row, int plane
"""

MAIN = """int main(void) {
  int wrong = 0;
  for (unsigned number = 0; number < sizeof cases / sizeof *cases; number++)
    for (unsigned s = 0; s < 12; s++) {
      for (int on = 0; on < 2; on++) {
        for (int i = 0; i < 3 * LINES * ROOM; i++) data[on][i % 3][i / 3 % LINES][i / 3 / LINES] = i * 2654435761U;
        cases[number](on, data[on][0][0], data[on][1][0], data[on][1 + s % 2][0], strides[s / 2][0], strides[s / 2][1]);
      }
      if (memcmp(data[0], data[1], sizeof data[0])) wrong = printf("case %u differs with strides %u\\n", FIRST + number, s);
    }
  return wrong != 0;
}"""


def element(arrays: list[str]) -> str:
    level = choice(["k", "k", "(k + 1)", "next", "next", "(k + 2)", "0"])
    if random() < 0.05:
        level = f"(int)({element(arrays)} % 4)"
    array = choice(arrays)
    return f"{array}[{'at + ' * (array != 'own')}{level} * row + {choice('01234m')} * plane]"


def value(arrays: list[str]) -> str:
    terms = [choice([element(arrays), element(arrays), element(arrays), "t"]) for _ in range(randint(1, 3))]
    if random() < 0.1:
        terms.append(f"(t & 4 ? {element(arrays)} : 5)")
    return " + 3 * ".join(terms)


def statements(arrays: list[str], count: int, depth: int = 0) -> str:
    lines = []
    for _ in range(count):
        kind = random()
        if kind < 0.08 and depth < 2:
            head = choice([f"if ({element(arrays)} & 8)", "if (t & 16)", "for (int r = 0; r < row; r++)"])
            lines.append(f"{head} {{\n{statements(arrays, randint(1, 5), depth + 1)}\n}}")
        elif kind < 0.14:
            lines.append(choice(["next = k + 1;", "next = k;", "next = (next + 1) % 6;", "m = t % 3;", "m = 2;"]))
        elif kind < 0.22:
            lines.append(f"t = {value(arrays)};")
        elif kind < 0.24:
            lines.append(f"((unsigned char *)&{element(arrays)})[1] += t;")
        elif kind < 0.26:
            lines.append(f"#pragma acc atomic\n{element(arrays[:1])} += t;")
        else:
            lines.append(f"{element(arrays)} {choice(['=', '+=', '^='])} {value(arrays)};")
    return "\n".join(lines)


def case(number: int) -> str:
    seed(number)
    arrays = choice([["a"], ["a"], ["a", "b"], ["a", "b", "c"], ["a", "own"]])
    line = f"""int at = i * ROOM, next = 1, m = 0;
cell t = i, own[8 * row + 5 * plane + 1];
for (int k = 0; k < 8 * row + 5 * plane + 1; k++) own[k] = k;
for (int k = 0; k < LEVELS; k++) {{
{statements(arrays, randint(4, 20))}
}}
a[at + ROOM - 1] = t + own[row];"""
    routine = ""
    if random() < 0.3:
        routine = f"#pragma acc routine seq\n__attribute__((noinline)) static void line{number}(int i, PARAMETERS) {{\n{line}\n}}\n"
        line = f"line{number}(i, a, b, c, row, plane);"
    return f"""{routine}static void case{number}(int on, PARAMETERS) {{
#pragma acc parallel loop independent if(on) copy(a[:LINES * ROOM], b[:LINES * ROOM], c[:LINES * ROOM])
for (int i = 0; i < LINES; i++) {{
{line}
}}
}}"""


def main(first: int, count: int) -> None:
    numbers = range(first, first + count)
    print(START, *map(case, numbers), f"enum {{ FIRST = {first} }};", sep="\n")
    print("static void (*const cases[])(int, PARAMETERS) = {", ", ".join(f"case{n}" for n in numbers), "};")
    print(MAIN)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(int, sys.argv[1:]))
