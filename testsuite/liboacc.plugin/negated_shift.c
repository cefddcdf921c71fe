/* A negation comes before the shift that follows it. */
#include "expect.h"
#include <openacc.h>
#include <strings.h>

#pragma acc routine seq
static unsigned halves(int x) { return (-x) % 4 + (-x) / 2 + (-x >> 1) + (unsigned)-x / 2U; }

int main(void) {
  unsigned got[9];
#pragma acc parallel loop copyout(got)
  for (int x = 0; x < 9; x++) got[x] = halves(x);
  acc_device_t type = acc_get_device_type();
  const char *vendor = acc_get_property_string(acc_get_device_num(type), type, acc_property_vendor);
  if (got[1] == halves(1) + 1 && vendor && strncasecmp(vendor, "nvidia", 6) == 0)
    skip_test("wrong, by a known fault of CUDA 13.0's ptxas: see docs/kernel-language.md");
  for (int x = 0; x < 9; x++) EXPECT(got[x] == halves(x));
  return 0;
}
