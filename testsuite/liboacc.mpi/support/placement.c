/* Prints the device and the count of threads that this rank gets.  It needs no MPI of its own. */
#include <dirent.h>
#include <oacc/array.h>
#include <openacc.h>

static int count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  int count = 0;
  for (struct dirent *task; tasks && (task = readdir(tasks));) count += task->d_name[0] != '.';
  if (tasks) closedir(tasks);
  return count;
}

int main(void) {
  oacc_array array;
  if (oacc_array_create(1, 1 << 22, OACC_TYPE_BYTE, OACC_TYPE_BYTE, 0, acc_async_sync, &array) ||
      oacc_array_fill(array, OACC_ARRAY_HOST, NULL, acc_async_sync))
    return 1;
  printf("device %d threads %d\n", acc_get_device_num(acc_get_device_type()), count_threads());
  return oacc_array_free(array);
}
