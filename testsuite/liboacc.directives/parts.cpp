/* Rows, members and sections with an offset in clauses, and structs that are assigned whole. */
/* { dg-additional-options "-std=c++20" } */
/* { dg-slow sanitizer opencl } */
/* { dg-scan-ir schedule {reduction.\+: total.* into} } */
#include "expect.h"
#include <array>
#include <span>

namespace {

struct Point {
  int x, y;
};

struct Field {
  int values[8];
  int *extra;
};

void assigned_structs() {
  Point points[2] = {{1, 2}, {3, 4}};
  int wrong = 0;
#pragma acc parallel num_gangs(3) firstprivate(points[0 : 2]) reduction(+ : wrong)
  {
    wrong += points[1].x != 3;
    points[1] = Point{5, 6};
  }
  EXPECT(wrong == 0 && points[1].x == 3);
}

void containers() {
  std::array<int, 6> owned = {};
  int behind[6] = {0, 0, 9}, wrong = 0;
  std::span<int> view(behind);
#pragma acc parallel loop private(owned[1 : 3], view[2 : 2]) reduction(+ : wrong)
  for (int i = 0; i < 400; i++) {
    owned[2] = view[3] = i;
    wrong += owned[2] != view[3];
  }
#pragma acc parallel num_gangs(3) firstprivate(view[2 : 1]) reduction(+ : wrong)
  wrong += view[2]++ != 9;
  EXPECT(wrong == 0 && owned[2] == 0 && behind[2] == 9 && behind[3] == 0);
#pragma acc enter data copyin(owned[1 : 3])
#pragma acc parallel loop reduction(+ : owned [3:1])
  for (int i = 0; i < 100; i++) owned[3] += i;
#pragma acc exit data copyout(owned[1 : 3])
  EXPECT(owned[3] == 4950);
}

void rows(int width, int row) {
  int storage[3][8] = {};
  int(*fixed)[8] = storage;
  auto *sized = reinterpret_cast<int(*)[width]>(storage);
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < 3; j++)
    for (int i = 0; i < width; i++) sized[j][i] = i;
#pragma acc parallel loop copy(fixed[row])
  for (int i = 0; i < width; i++) fixed[row][i] += 10;
#pragma acc data copy(sized[row][2 : 4])
#pragma acc parallel loop
  for (int i = 2; i < 6; i++) sized[row][i] += 100;
#pragma acc parallel loop reduction(+ : fixed[row] [5:1])
  for (int i = 0; i < 1000; i++) fixed[row][5]++;
  EXPECT(storage[row][5] == 1115 && storage[row][6] == 16 && storage[0][7] == 7);
}

void behind_pointers(Field *field) {
#pragma acc parallel loop private(field->extra[1 : 2]) reduction(+ : field->values)
  for (int i = 0; i < 100; i++) {
    field->extra[2] = i;
    field->values[i % 2] += field->extra[2];
  }
  EXPECT(field->values[1] == 2500 && field->extra[2] == 0);
}

struct Scaler {
  const int &factor;
  int sum() const {
    int total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < 100; i++) total += factor;
    return total;
  }
};

void real_terms_of_complex_sum() {
  static __complex__ double total;
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) total += 0.5 * i;
  EXPECT(__real__ total == 2475);
}

} // namespace

int main() {
  int extra[4] = {}, factor = 3;
  Field field = {{}, extra};
  assigned_structs();
  containers();
  rows(8, 2);
  behind_pointers(&field);
  EXPECT(Scaler{factor}.sum() == 300);
  real_terms_of_complex_sum();
}
