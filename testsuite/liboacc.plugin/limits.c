/* What only some devices can do is pointed out at its line, and refused on the others. */
/* { dg-devices nvidia opencl multicore emulator } */
#include "expect.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma acc routine seq
static int fibonacci(int n) { /* { dg-warning "cannot run on opencl: it uses recursion" } */
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); // NOLINT(misc-no-recursion)
}

static int recurse(void) {
  int result = 10;
#pragma acc serial copy(result)
  result = fibonacci(result);
  return result == 55;
}

static int widen(void) {
  double result = 1;
#pragma acc serial copy(result) /* { dg-warning "cannot run on nvidia or opencl: .* wider than double" 25 } */
  result = (double)((result + 0x1p-60L) - 1);
  return result == 0x1p-60;
}

/* In a process of its own, which has yet to use a device.  REFUSAL is null if it must work. */
static void expect(int (*region)(void), const char *refusal) {
  int ends[2], status;
  EXPECT(pipe(ends) == 0);
  if (fork() == 0) {
    dup2(ends[1], STDERR_FILENO);
    _exit(region() ? 0 : 2);
  }
  close(ends[1]);
  char message[1000] = "";
  size_t length = 0;
  for (ssize_t got; (got = read(ends[0], message + length, sizeof message - 1 - length)) > 0;)
    length += got;
  (void)fputs(message, stderr);
  EXPECT(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == (refusal != NULL));
  EXPECT(!refusal || (strstr(message, refusal) && strstr(message, "ACC_DEVICE_TYPE")));
}

int main(void) {
  const char *device = getenv("ACC_DEVICE_TYPE");
  EXPECT(device != NULL);
  int is_opencl = strcmp(device, "opencl") == 0;
  expect(recurse, is_opencl ? "recursion at" : NULL);
  expect(widen, is_opencl || strcmp(device, "nvidia") == 0 ? "limits.c:25" : NULL);
  return 0;
}
