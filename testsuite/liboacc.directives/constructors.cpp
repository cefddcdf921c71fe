// Loops in constructors and destructors, of which g++ makes several variants.
// { dg-variants "-O2" "-O0" }
// { dg-slow opencl }
#include "expect.h"

namespace {

struct Counted {
  int count = 0;
};

template <class Number> struct Field : virtual Counted {
  Number *values, &sum;
  Field(int length, Number &result) : values(new Number[length]), sum(result) {
    count = length;
#pragma acc enter data copyin(this[0 : 1]) create(values[0 : length])
#pragma acc parallel loop
    for (int i = 0; i < length; i++) values[i] = i;
  }
  Field(const Field &) = delete;
  virtual ~Field() {
    Number total = 0;
    int length = count;
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < length; i++) total += values[i];
#pragma acc exit data delete (values[0 : length], this[0 : 1])
    sum = total;
    delete[] values;
  }
};

struct Tracer : Field<int> {
  using Field::Field;
};

} // namespace

int main() {
  double real = 0;
  int whole = 0;
  delete new Field<double>(100, real);
  { Tracer tracer(10, whole); }
  EXPECT(real == 4950 && whole == 45);
}
