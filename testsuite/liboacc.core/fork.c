/* A child cannot use a device that its parent opened: it is told so, and does not hang.
   { dg-devices nvidia opencl multicore emulator }
   { dg-output "opened before a fork" } */
#include "expect.h"
#include <openacc.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  static int data[100];
  int status = 0;
  acc_copyin_async(data, sizeof data, 1);
  acc_wait(1);
  if (fork() == 0) {
    acc_update_self_async(data, sizeof data, 1);
    acc_wait(1);
    _exit(0);
  }
  EXPECT(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 1);
  acc_copyout(data, sizeof data);
  return 0;
}
