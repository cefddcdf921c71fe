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

# gfortran, unless the user names another: make's own default is f77.
ifeq ($(origin FC),default)
FC := gfortran
endif
HAVE_FORTRAN := $(if $(shell command -v $(firstword $(FC))),yes)

WERROR_FLAG := $(if $(WERROR),-Werror)
override CFLAGS += $(WERROR_FLAG)

# SANITIZE=address brings UBSan too.  Only CFLAGS carries the sanitizers: the plugin, which is C++,
# is loaded into a compiler that has none.  Programs built without them link SANITIZE_LIBS first.
SANITIZE_FLAGS_address := -fsanitize=address,undefined -fno-sanitize-recover=undefined
SANITIZE_FLAGS_thread := -fsanitize=thread
SANITIZE_LIBS_address := -lasan
SANITIZE_LIBS_thread := -ltsan
ifdef SANITIZE
SANITIZE_FLAGS := $(or $(SANITIZE_FLAGS_$(SANITIZE)),$(error SANITIZE is address or thread)) \
  -fno-omit-frame-pointer
SANITIZE_LIBS := -Wl,--push-state,--no-as-needed $(SANITIZE_LIBS_$(SANITIZE)) -Wl,--pop-state
override CFLAGS += -O1 $(SANITIZE_FLAGS)
endif

# Stock GCC's PTX for current GPUs: CUDA 13 no longer assembles its default architecture.
NVPTX_FLAGS := -foffload=nvptx-none -foffload-options=-lm -foffload-options=-latomic \
  -foffload-options=-misa=sm_80 -foffload-options=-fcf-protection=none \
  -foffload-options=-fno-stack-protector -no-pie
HAVE_NVPTX := $(if $(wildcard $(shell $(CC) -print-prog-name=accel/nvptx-none/mkoffload)),yes)

# Goes before a command, to show just its target.  V=1 shows the command.
SHOW = $(if $(V),,$(if $(findstring s,$(firstword -$(MAKEFLAGS))),@,@echo "  $@";))
