#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

static char data[1 << 20];

static void *use_and_close(void *path) {
  void *library = dlopen(path, RTLD_NOW);
  if (!library) return path;
  void (*copyin)(void *, size_t, int) =
      (void (*)(void *, size_t, int))dlsym(library, "acc_copyin_async");
  int (*is_present)(void *, size_t) = (int (*)(void *, size_t))dlsym(library, "acc_is_present");
  copyin(data, sizeof data / 2, -2);
  copyin(data + sizeof data / 2, sizeof data / 2, 1);
  return is_present(data, 1) && dlclose(library) == 0 ? NULL : path;
}

int main(int argc, char **argv) {
  void *failure = argv;
  for (int round = 0; argc > 1 && round < 3; round++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, use_and_close, argv[1]) || pthread_join(thread, &failure) ||
        failure)
      return 1;
  }
  return failure != NULL;
}
