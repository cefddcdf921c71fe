/* What the scripts watch.  Usage: workload [fail | crash | fork | long] */
#include "regions.h"
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1024, ROUNDS = 100 };
static int slow[2], quick[N], odd[N];

static void *second_thread(void *unused) {
  REGION(.file = "a \"b\"\\\n\xff\xc3\xa9.c", .line = 30, .data = odd, .count = N,
         .copies_out = true);
  return unused;
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  setlocale(LC_ALL, "");
  for (int i = 0; i < 8; i++)
    REGION(.line = 10, .kernel = "increment_slowly", .data = slow, .count = 2, .items = 1,
           .async = 1);
  for (int i = 0; i < (strcmp(mode, "long") == 0 ? 30 * ROUNDS : ROUNDS); i++)
    REGION(.line = 20, .data = quick, .count = N, .copies_out = true);
  pthread_t thread;
  EXPECT(!pthread_create(&thread, NULL, second_thread, NULL) && !pthread_join(thread, NULL));
  if (strcmp(mode, "fail") == 0) OACC_check_present(&mode);
  if (strcmp(mode, "crash") == 0) raise(SIGKILL);
  if (strcmp(mode, "fork") == 0) {
    if (fork() == 0) exit(0);
    wait(NULL);
  }
  return 0; /* with the slow regions never waited for */
}
