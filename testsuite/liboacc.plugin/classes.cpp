/* Templates, lambdas, members and the standard library's inline functions. */
/* { dg-slow opencl } */
/* { dg-variants "-O0" "-O2 -g" } */
#include "expect.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <vector>

namespace {

struct Counted {
  int &count;
  explicit Counted(int &to) : count(to) { count += 1; }
  Counted(const Counted &) = delete;
  ~Counted() { count += 10; }
};

struct Point {
  double x, y;
  Point operator+(const Point &other) const { return {x + other.x, y + other.y}; }
};

template <class T> class Field {
public:
  explicit Field(int length)
      : size(length), values(new T[length]()){
#pragma acc enter data copyin(this[0:1]) copyin(values[0:size])
                      } Field(const Field &) = delete;
  ~Field() {
#pragma acc exit data delete(values[0:size]) delete(this[0:1])
    delete[] values;
  }
  T &operator[](int i) { return values[i]; }

  template <class Function> T fill(Function function) {
    T total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < size; i++) total += (*this)[i] = function(i);
#pragma acc update self(values[0:size])
    return total;
  }

private:
  int size;
  T *values;
};

double mixture(int i, const double &limit) {
  std::array<Point, 2> points = {Point{1, double(i)}, Point{2, 3}};
  std::swap(points[0], points[i % 2]);
  int count = 0;
  for (int round = 0; round < 3; round++) {
    Counted counted(count);
    if (round == i % 4) break;
  }
  std::complex<double> z(i, 1);
  return std::min((points[0] + points[1]).y, limit) + points[0].x + count + std::abs(-i) +
         std::norm(z * z);
}

void add_up(const std::vector<int> &numbers, long &sum) {
  const int *first = numbers.data();
  int count = int(numbers.size());
#pragma acc parallel loop copyin(first[0:count]) reduction(+ : sum)
  for (const int *at = first; at < first + count; at++) sum += *at;
}

} // namespace

int main() {
  Field<double> field(100);
  double limit = 40, wanted = 0;
  double total = field.fill([limit](int i) { return mixture(i, limit); });
  for (int i = 0; i < 100; i++) {
    EXPECT(std::abs(field[i] - mixture(i, limit)) < 1e-6);
    wanted += field[i];
  }
  EXPECT(std::abs(total - wanted) < 1e-3);
  long sum = 5;
  add_up(std::vector<int>(1000, 3), sum);
  EXPECT(sum == 3005);
  return 0;
}
