/* The runtime routines of OpenACC 3.3.  The constants that GCC also has keep GCC's values, so
   objects built against either header work with liboacc.  Any thread may call any routine. */
#ifndef OACC_OPENACC_H
#define OACC_OPENACC_H
#include <oacc/debug.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#if defined __cplusplus && __cplusplus >= 201103
#define OACC_NOTHROW noexcept
#elif defined __cplusplus
#define OACC_NOTHROW throw()
#else
#define OACC_NOTHROW __attribute__((__nothrow__))
#endif

typedef enum acc_device_t {
  acc_device_current = -1,
  acc_device_none = 0,
  acc_device_default = 1,
  acc_device_host = 2,
  acc_device_not_host = 4,
  acc_device_nvidia = 5,
  acc_device_radeon = 8, /* there are never any */
  acc_device_opencl = 101,
  acc_device_multicore = 102,
  acc_device_emulator = 103,
  oacc_device_widest = 0x7fffffff /* no device: it lets C++ hold any int in this type */
} acc_device_t;

typedef enum acc_device_property_t {
  acc_property_memory = 1,
  acc_property_free_memory = 2,
  acc_property_shared_memory_support = 101,
  acc_property_name = 0x10001,
  acc_property_vendor = 0x10002,
  acc_property_driver = 0x10003
} acc_device_property_t;

typedef enum acc_async_t {
  acc_async_noval = -1,
  acc_async_sync = -2,
  acc_async_default = -3 /* for acc_set_default_async */
} acc_async_t;

/* Devices */
int acc_get_num_devices(acc_device_t) OACC_NOTHROW;
void acc_set_device_type(acc_device_t) OACC_NOTHROW;
acc_device_t acc_get_device_type(void) OACC_NOTHROW;
void acc_set_device_num(int number, acc_device_t) OACC_NOTHROW;
int acc_get_device_num(acc_device_t) OACC_NOTHROW;
size_t acc_get_property(int number, acc_device_t, acc_device_property_t) OACC_NOTHROW;
const char *acc_get_property_string(int number, acc_device_t, acc_device_property_t) OACC_NOTHROW;
void acc_init(acc_device_t) OACC_NOTHROW;
void acc_init_device(int number, acc_device_t) OACC_NOTHROW;
void acc_shutdown(acc_device_t) OACC_NOTHROW;
void acc_shutdown_device(int number, acc_device_t) OACC_NOTHROW;
#ifdef __cplusplus
int acc_on_device(int) OACC_NOTHROW; /* g++ knows its built-in by this signature */
#else
int acc_on_device(acc_device_t) OACC_NOTHROW;
#endif

/* Queues */
int acc_async_test(int wait) OACC_NOTHROW;
int acc_async_test_device(int wait, int number) OACC_NOTHROW;
int acc_async_test_all(void) OACC_NOTHROW;
int acc_async_test_all_device(int number) OACC_NOTHROW;
void acc_wait(int wait) OACC_NOTHROW;
void acc_wait_device(int wait, int number) OACC_NOTHROW;
void acc_wait_async(int wait, int async) OACC_NOTHROW;
void acc_wait_device_async(int wait, int async, int number) OACC_NOTHROW;
void acc_wait_all(void) OACC_NOTHROW;
void acc_wait_all_device(int number) OACC_NOTHROW;
void acc_wait_all_async(int async) OACC_NOTHROW;
void acc_wait_all_device_async(int async, int number) OACC_NOTHROW;
int acc_wait_any(int count, int waits[]) OACC_NOTHROW;
int acc_wait_any_device(int count, int waits[], int number) OACC_NOTHROW;
int acc_get_default_async(void) OACC_NOTHROW;
void acc_set_default_async(int async) OACC_NOTHROW;

/* Mapped data */
void *acc_copyin(void *host, size_t) OACC_NOTHROW;
void acc_copyin_async(void *host, size_t, int async) OACC_NOTHROW;
void *acc_create(void *host, size_t) OACC_NOTHROW;
void acc_create_async(void *host, size_t, int async) OACC_NOTHROW;
void acc_copyout(void *host, size_t) OACC_NOTHROW;
void acc_copyout_async(void *host, size_t, int async) OACC_NOTHROW;
void acc_copyout_finalize(void *host, size_t) OACC_NOTHROW;
void acc_copyout_finalize_async(void *host, size_t, int async) OACC_NOTHROW;
void acc_delete(void *host, size_t) OACC_NOTHROW;
void acc_delete_async(void *host, size_t, int async) OACC_NOTHROW;
void acc_delete_finalize(void *host, size_t) OACC_NOTHROW;
void acc_delete_finalize_async(void *host, size_t, int async) OACC_NOTHROW;
void acc_update_device(void *host, size_t) OACC_NOTHROW;
void acc_update_device_async(void *host, size_t, int async) OACC_NOTHROW;
void acc_update_self(void *host, size_t) OACC_NOTHROW;
void acc_update_self_async(void *host, size_t, int async) OACC_NOTHROW;
void acc_attach(void **pointer) OACC_NOTHROW;
void acc_attach_async(void **pointer, int async) OACC_NOTHROW;
void acc_detach(void **pointer) OACC_NOTHROW;
void acc_detach_async(void **pointer, int async) OACC_NOTHROW;
void acc_detach_finalize(void **pointer) OACC_NOTHROW;
void acc_detach_finalize_async(void **pointer, int async) OACC_NOTHROW;
void acc_map_data(void *host, void *device, size_t) OACC_NOTHROW;
void acc_unmap_data(void *host) OACC_NOTHROW;
void *acc_deviceptr(void *host) OACC_NOTHROW;
void *acc_hostptr(void *device) OACC_NOTHROW;
int acc_is_present(void *host, size_t) OACC_NOTHROW;

/* Device memory */
void *acc_malloc(size_t) OACC_NOTHROW;
void acc_free(void *device) OACC_NOTHROW;
void acc_memcpy_to_device(void *device, void *host, size_t) OACC_NOTHROW;
void acc_memcpy_to_device_async(void *device, void *host, size_t, int async) OACC_NOTHROW;
void acc_memcpy_from_device(void *host, void *device, size_t) OACC_NOTHROW;
void acc_memcpy_from_device_async(void *host, void *device, size_t, int async) OACC_NOTHROW;
void acc_memcpy_device(void *to, void *from, size_t) OACC_NOTHROW;
void acc_memcpy_device_async(void *to, void *from, size_t, int async) OACC_NOTHROW;
/* TO and FROM are host addresses, each present on its device of the current type. */
void acc_memcpy_d2d(void *to, void *from, size_t, int to_number, int from_number) OACC_NOTHROW;
void acc_memcpy_d2d_async(void *to, void *from, size_t, int to_number, int from_number,
                          int from_async) OACC_NOTHROW;

/* The handles under the current device; null on a device of another type. */
void *acc_get_current_cuda_device(void) OACC_NOTHROW; /* points at a CUdevice */
void *acc_get_current_cuda_context(void) OACC_NOTHROW;
void *acc_get_cuda_stream(int async) OACC_NOTHROW;
int acc_set_cuda_stream(int async, void *stream) OACC_NOTHROW;
void *acc_get_current_opencl_device(void) OACC_NOTHROW;
void *acc_get_current_opencl_context(void) OACC_NOTHROW;
void *acc_get_opencl_queue(int async) OACC_NOTHROW;
int acc_set_opencl_queue(int async, void *queue) OACC_NOTHROW;

/* Names from earlier versions of the standard */
void acc_async_wait(int wait) OACC_NOTHROW;
void acc_async_wait_all(void) OACC_NOTHROW;
void *acc_present_or_copyin(void *host, size_t) OACC_NOTHROW;
void *acc_pcopyin(void *host, size_t) OACC_NOTHROW;
void *acc_present_or_create(void *host, size_t) OACC_NOTHROW;
void *acc_pcreate(void *host, size_t) OACC_NOTHROW;

#pragma GCC visibility pop
#ifdef __cplusplus
}

#ifdef _OPENACC
#pragma acc routine seq
#endif
inline int acc_on_device(acc_device_t type) OACC_NOTHROW {
  return acc_on_device(static_cast<int>(type));
}
#endif
#endif
