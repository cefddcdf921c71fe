# The example and the benchmark of the OpenACC routines.
ifneq ($(wildcard $(CUDA_HOME)/include/cublas_v2.h),)
$(BUILD)/examples/cublas: EXAMPLE_FLAGS += $(CUDA_CPPFLAGS) -L$(CUDA_HOME)/lib64 \
  -Wl,-rpath,$(CUDA_HOME)/lib64 -lcublas
else
EXAMPLES_LEFT_OUT += cublas
endif

BENCH_FILES += $(BUILD)/bench/openacc/threads $(BUILD)/bench/openacc/threads.stock
$(BUILD)/bench/openacc/threads.stock: bench/openacc/threads.c bench/workloads/timing.h | $(PUBLIC_HEADERS)
	@mkdir -p $(@D)
	$(SHOW)$(CC) -I$(BUILD)/include $(BENCH_FLAGS) $< -lgomp -pthread -o $@
