# The example and the benchmarks of the array and datatype libraries.  The libraries need no MPI.
# MPI_PACKAGE is pkg-config's name for the MPI library that these programs use.
ifndef MPI_PACKAGE
MPI_PACKAGE := $(shell for p in mpich mpi-c ompi-c; do pkg-config --exists $$p 2>/dev/null && echo $$p && break; done)
endif

ifeq ($(MPI_PACKAGE),)
EXAMPLES_LEFT_OUT += heat_mpi
else
MPI_FLAGS = -Wl,--as-needed $(shell pkg-config --cflags --libs $(MPI_PACKAGE))
$(BUILD)/examples/heat_mpi: EXAMPLE_FLAGS += $(MPI_FLAGS)
$(BUILD)/bench/datatype/host: BENCH_LIBS = $(MPI_FLAGS)
BENCH_FILES += $(BUILD)/bench/datatype/host
endif

LIBRARY_CUDA_BENCHES := $(addprefix $(BUILD)/bench/,datatype/device array/copies)
$(LIBRARY_CUDA_BENCHES): $(BUILD)/%: %.cu bench/workloads/timing.h | $(BUILD)/lib/liboacc.so
	@mkdir -p $(@D)
	$(SHOW)$(NVCC) -arch=$(BENCH_GPU) $(BENCH_FLAGS) -Iliboacc/include $< -L$(BUILD)/lib -loacc -o $@
BENCH_FILES += $(if $(NVCC),$(LIBRARY_CUDA_BENCHES))
