/* { dg-set-target-env-var GREETING "it's here" } */
/* { dg-skip-device "emulator" "a stated reason" } */
/* { dg-output "it's here on host" } */
/* { dg-output-not "forbidden" } */
/* { dg-timeout 2 } */
/* { dg-case "0" } */
/* { dg-case "1" "on [a-z]+" } */
/* { dg-case "77" } */
/* { dg-case "3" } */
/* { dg-case "0 forbidden" } */
/* { dg-case "GREETING=other 0" } */
/* { dg-case "1 wrong-words" "absent" } */
/* { dg-case "0 no-failure" "here" } */
/* { dg-case "0 hang" } */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  printf("%s on %s %s\n", getenv("GREETING"), getenv("ACC_DEVICE_TYPE"), argv[argc - 1]);
  if (strcmp(argv[argc - 1], "hang") == 0) pause();
  return (int)strtol(argv[1], NULL, 10);
}
