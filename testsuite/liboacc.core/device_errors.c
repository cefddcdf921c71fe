/* A device that cannot be had is an error that says why, never another device.
   { dg-devices none }
   { dg-case "ACC_DEVICE_TYPE=nvidia CUDA_VISIBLE_DEVICES=-1" "no nvidia device can be used: .+ACC_DEVICE_TYPE" }
   { dg-case "ACC_DEVICE_TYPE=opencl OCL_ICD_VENDORS=/nonexistent OCL_ICD_FILENAMES=" "no opencl device can be used: .+ACC_DEVICE_TYPE" }
   { dg-case "ACC_DEVICE_TYPE=not_host CUDA_VISIBLE_DEVICES=-1 OCL_ICD_VENDORS=/nonexistent OCL_ICD_FILENAMES=" "no GPU.+ACC_DEVICE_TYPE" }
   { dg-case "ACC_DEVICE_TYPE=emulator ACC_DEVICE_NUM=3" "number 3 is out of range: there is 1 emulator device" }
   { dg-case "ACC_DEVICE_TYPE=multicore ACC_DEVICE_NUM=1" "number 1 is out of range" }
   { dg-case "ACC_DEVICE_TYPE=gpu" "ACC_DEVICE_TYPE=gpu is not valid: it takes one of: nvidia opencl" }
   { dg-case "ACC_DEVICE_NUM=-1" "ACC_DEVICE_NUM=-1 is not valid" }
   { dg-case "ACC_DEVICE_TYPE=emulator OACC_MEMORY_LIMIT=1K" "out of device memory on emulator device 0: 4 KiB asked for" }
   { dg-case "ACC_DEVICE_TYPE=emulator OACC_MEMORY_LIMIT=4K" } */
#include <openacc.h>

int main(void) {
  static char data[4096];
  acc_copyin(data, sizeof data);
  return !acc_is_present(data, sizeof data);
}
