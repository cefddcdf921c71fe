// Both headers work from C++.
#include "support/region.h"
#include <oacc/kernel.h>
#include <vector>

int main() {
  std::vector<int> a(1024, 1);
  increment(a.data(), 1024);
  oacc_program program = nullptr;
  const oacc_arg arg = oacc_arg_copy(a.data(), a.size() * sizeof(int));
  EXPECT(!oacc_program_from_file(KERNELS, nullptr, &program));
  EXPECT(!oacc_launch(program, "increment", oacc_grid_1d(a.size()), &arg, 1, OACC_SYNC));
  EXPECT(!oacc_program_free(program));
  EXPECT(all_are(a.data(), 1024, 3));
  return 0;
}
