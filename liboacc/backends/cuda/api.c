#include "backends/cuda/api.h"
#include "base/library.h"
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

struct driver_api cuda;
struct nvrtc_api nvrtc;

#define QUOTE(name) #name
#define DRIVER_ROW(name) {QUOTE(name), offsetof(struct driver_api, name), false},
#define NVRTC_ROW(name) {QUOTE(name), offsetof(struct nvrtc_api, name), false},
static const struct library_symbol driver_symbols[] = {DRIVER_SYMBOLS(DRIVER_ROW)};
static const struct library_symbol nvrtc_symbols[] = {NVRTC_SYMBOLS(NVRTC_ROW)};

static struct error *load_failure, *init_failure, *nvrtc_failure;
static pthread_once_t load_once = PTHREAD_ONCE_INIT, init_once = PTHREAD_ONCE_INIT;
static pthread_once_t nvrtc_once = PTHREAD_ONCE_INIT;
static atomic_bool is_loaded;
static atomic_int driver_major;

static const char *likely_cause(CUresult result) {
  switch (result) {
  case CUDA_ERROR_ILLEGAL_ADDRESS:
    return "\n  device code used a pointer to data that is not present, or ran past an array";
  case CUDA_ERROR_LAUNCH_FAILED:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    return "\n  perhaps device code called abort or stop, or an assertion failed";
  default:
    return "";
  }
}

struct error *cuda_error(const char *call, CUresult result) {
  /* The driver can no longer name this one itself. */
  if (result == CUDA_ERROR_DEINITIALIZED)
    return error_new(
        OACC_ERROR_NO_DEVICE,
        "%s failed: the process is exiting, and the CUDA driver has already shut down\n"
        "  finish the device's work before main returns, or call acc_init before "
        "registering the exit handler",
        call);
  const char *name = NULL;
  const char *meaning = NULL;
  cuda.cuGetErrorName(result, &name);
  cuda.cuGetErrorString(result, &meaning);
  return error_new(result == CUDA_ERROR_OUT_OF_MEMORY ? OACC_ERROR_OUT_OF_MEMORY
                                                      : OACC_ERROR_DEVICE,
                   "%s failed: %s (%s)%s", call, meaning ? meaning : "unknown error",
                   name ? name : "no name", likely_cause(result));
}

static void load_driver(void) {
  load_failure = library_open((const char *const[]){"libcuda.so.1", NULL}, driver_symbols,
                              sizeof driver_symbols / sizeof *driver_symbols, &cuda);
  load_failure = error_prefix(load_failure, "no NVIDIA driver");
  is_loaded = !load_failure;
}

static void init_driver(void) {
  int version = 0;
  init_failure = CUDA(cuInit, 0);
  if (!init_failure) init_failure = CUDA(cuDriverGetVersion, &version);
  driver_major = version / 1000;
}

static struct error *copy_of(const struct error *failure, oacc_status status) {
  return failure ? error_new(status, "%s", failure->message) : NULL;
}

struct error *cuda_start(void) {
  pthread_once(&load_once, load_driver);
  TRY(copy_of(load_failure, OACC_ERROR_NO_DEVICE));
  pthread_once(&init_once, init_driver);
  return copy_of(init_failure, OACC_ERROR_NO_DEVICE);
}

enum { SEEN_BEFORE = 1, FOUND_DRIVER };

/* The list of objects is walked again only when the loader has added to it. */
static int look_for_driver(struct dl_phdr_info *object, size_t size, void *context) {
  unsigned long long *additions = context;
  (void)size;
  if (additions[0] == object->dlpi_adds) return SEEN_BEFORE;
  additions[1] = object->dlpi_adds;
  return strstr(object->dlpi_name, "libcuda.so") ? FOUND_DRIVER : 0;
}

bool cuda_is_loaded(void) {
  static _Atomic unsigned long long additions_searched;
  if (is_loaded) return true;
  unsigned long long additions[2] = {additions_searched, 0};
  int found = dl_iterate_phdr(look_for_driver, additions);
  if (found == FOUND_DRIVER) pthread_once(&load_once, load_driver);
  if (found != SEEN_BEFORE) additions_searched = additions[1];
  return is_loaded;
}

/* A driver runs the code of its own major version and earlier ones, so newer NVRTCs are passed
   over.  The loader may not know the toolkit's folder. */
static void load_nvrtc(void) {
  enum { NEWEST = 13 };
  static const char *const files[] = {"libnvrtc.so.13",
                                      "/usr/local/cuda/lib64/libnvrtc.so.13",
                                      "libnvrtc.so.12",
                                      "/usr/local/cuda/lib64/libnvrtc.so.12",
                                      "libnvrtc.so.11.2",
                                      "/usr/local/cuda/lib64/libnvrtc.so.11.2",
                                      "libnvrtc.so",
                                      "/usr/local/cuda/lib64/libnvrtc.so",
                                      NULL};
  int too_new = driver_major && driver_major < NEWEST ? NEWEST - driver_major : 0;
  nvrtc_failure = library_open(files + (too_new > 2 ? 4 : 2 * too_new), nvrtc_symbols,
                               sizeof nvrtc_symbols / sizeof *nvrtc_symbols, &nvrtc);
  nvrtc_failure = error_append(error_prefix(nvrtc_failure, "building for nvidia needs NVRTC"),
                               "\n  install the CUDA toolkit or add its libraries to "
                               "LD_LIBRARY_PATH; ACC_DEVICE_TYPE chooses another device");
}

struct error *nvrtc_start(void) {
  pthread_once(&nvrtc_once, load_nvrtc);
  return copy_of(nvrtc_failure, OACC_ERROR_UNSUPPORTED);
}
