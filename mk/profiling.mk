# Both are optional.  GCC's libbacktrace gives names and lines for what stock GCC compiled, and the
# CUDA toolkit's NVTX is only headers.
BACKTRACE_ARCHIVE := $(filter /%,$(shell $(CC) -print-file-name=libbacktrace.a))
HAVE_BACKTRACE := $(and $(BACKTRACE_ARCHIVE),$(call have_header,backtrace.h))
HAVE_NVTX := $(call have_header,nvtx3/nvToolsExt.h,$(CUDA_CPPFLAGS))
INTERNAL_CPPFLAGS += $(if $(HAVE_BACKTRACE),-DHAVE_BACKTRACE) $(if $(HAVE_NVTX),-DHAVE_NVTX)
RUNTIME_LIBS += $(if $(HAVE_BACKTRACE),-lbacktrace)
# Only GCC's own driver finds that archive, so liboacc.a takes in what it needs.
$(BUILD)/lib/liboacc.a: $(if $(HAVE_BACKTRACE),$(BACKTRACE_ARCHIVE))

BENCH_FILES += $(BUILD)/bench/profiling/cost
