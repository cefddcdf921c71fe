# What this machine offers, and the flags that every part shares.
CUDA_HOME ?= /usr/local/cuda
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef \
  -Wvla -Wwrite-strings -Wpointer-arith

# $(call have_header,HEADER,FLAGS) is "yes" when the compiler finds HEADER.
have_header = $(shell $(CC) $(CPPFLAGS) $(2) -include $(1) -E -x c /dev/null >/dev/null 2>&1 && echo yes)

CUDA_CPPFLAGS := $(if $(wildcard $(CUDA_HOME)/include/cuda.h),-isystem $(CUDA_HOME)/include)
OPENCL_CPPFLAGS := -DCL_TARGET_OPENCL_VERSION=200
HAVE_CUDA := $(and $(call have_header,cuda.h,$(CUDA_CPPFLAGS)),$(call have_header,nvrtc.h,$(CUDA_CPPFLAGS)))
HAVE_OPENCL := $(call have_header,CL/cl.h,$(OPENCL_CPPFLAGS))

# For code that sees the runtime's internal headers.
INTERNAL_CPPFLAGS := -D_GNU_SOURCE -Iliboacc -Iliboacc/include -I$(BUILD)/gen/liboacc \
  -DLIBOACC_VERSION='"$(VERSION)"' $(OPENCL_CPPFLAGS) $(CUDA_CPPFLAGS) \
  $(if $(HAVE_CUDA),-DHAVE_CUDA) $(if $(HAVE_OPENCL),-DHAVE_OPENCL)
INTERNAL_CFLAGS := -std=c11 -pthread -fPIC -fvisibility=hidden -ftls-model=initial-exec $(WARNINGS)
