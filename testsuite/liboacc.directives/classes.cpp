/* Clauses that name this and members, routines in classes, lambdas and range-based loops. */
/* { dg-slow opencl } */
#include "expect.h"
#include <array>
#include <complex>
#include <openacc.h>

namespace {

constexpr int N = 20;

template <class T> struct Buffer {
  static constexpr int steps[2] = {1, 10};
  T *cells = new T[N]();

  Buffer(const Buffer &) = delete;
  explicit Buffer(T first) {
    cells[0] = first;
#pragma acc enter data copyin(this, cells[0:N])
  }
  ~Buffer() {
#pragma acc exit data delete(cells[0:N], this)
    delete[] cells;
  }
#pragma acc routine seq
  T step(int i) const { return steps[i % 2]; }

  void advance() {
#pragma acc parallel loop present(this, cells[0:N])
    for (int i = 0; i < N; i++) cells[i] += step(i);
#pragma acc update self(this->cells[0:N])
  }
};

/* The object itself is never mapped. */
struct View {
  int *cells, length;
  void number() {
#pragma acc parallel loop copyout(cells[0:length])
    for (int i = 0; i < length; i++) cells[i] = length - i;
  }
};

template <class Body> void each_index(Body body) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) body(i);
}

void objects() {
  Buffer<long> buffer(100);
  buffer.advance();
  buffer.advance();
  for (int i = 0; i < N; i++) EXPECT(buffer.cells[i] == (i ? 0 : 100) + (i % 2 ? 20 : 2));

  int cells[N];
  View view{cells, N};
  view.number();
  EXPECT(view.cells == cells);
  for (int i = 0; i < N; i++) EXPECT(cells[i] == N - i);
}

void lambdas() {
  int cells[N], *to = cells, factor = 3;
#pragma acc data copyout(to[0:N])
  each_index([=](int i) { to[i] = factor * i; });
  for (int i = 0; i < N; i++) EXPECT(cells[i] == 3 * i);

#pragma acc routine vector
  auto triangle = [](int side) {
    int total = 0;
#pragma acc loop vector reduction(+ : total)
    for (int i = 1; i <= side; i++) total += i;
    return total;
  };
#pragma acc parallel loop gang copyout(cells)
  for (int i = 0; i < N; i++) cells[i] = triangle(i);
  for (int i = 0; i < N; i++) EXPECT(cells[i] == i * (i + 1) / 2);
}

void ranges() {
  int plain[4] = {1, 2, 3, 4};
  std::array<double, 3> parts = {1, 2, 4};
  std::complex<double> total(1, 1);
#pragma acc parallel loop copy(plain)
  for (int &cell : plain) cell *= cell;
  EXPECT(plain[0] == 1 && plain[1] == 4 && plain[2] == 9 && plain[3] == 16);
#pragma acc parallel loop copyin(parts) reduction(+ : total)
  for (double part : parts) total += std::complex<double>(part, -2 * part);
  EXPECT(total == std::complex<double>(8, -13));
}

void increment(int *on_device) {
#pragma acc declare deviceptr(on_device)
#pragma acc serial
  ++*on_device;
}

void declared_parameter() {
  int cell = 41;
  increment(static_cast<int *>(acc_copyin(&cell, sizeof cell)));
  acc_copyout(&cell, sizeof cell);
  EXPECT(cell == 42);
}

} // namespace

int main() {
  objects();
  lambdas();
  ranges();
  declared_parameter();
}
