/* Needs liboacc's own openacc.h and library: GCC's have no default queue to set. */
#include <oacc/kernel.h>
#include <openacc.h>

int main(void) {
  acc_set_default_async(3);
  return acc_get_default_async() != 3 || oacc_wait(3) != 0;
}
