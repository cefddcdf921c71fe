# GCC's own OpenACC run tests, on liboacc: see docs/openacc.md.
GCC_SOURCE ?= $(firstword $(wildcard /usr/src/gcc-12/gcc-12*.tar.xz))
# Each set of compilers and flags needs a suite name of its own, which is its folder.
GCC_CC ?= $(CC)
GCC_CXX ?= $(CXX)
GCC_FC ?= $(FC)
GCC_DEVICES ?= $(or $(DEVICES),host emulator)
GCC_ON_GPU := $(filter nvidia,$(GCC_DEVICES))
GCC_SUITE ?= $(if $(GCC_ON_GPU),nvptx,stock)
GCC_FLAGS ?= $(if $(GCC_ON_GPU),$(NVPTX_FLAGS),-foffload=disable)
GCC_REBUILD_ON ?=
GCC_FILTER ?= $(if $(HAVE_FORTRAN),.,^c)
GCC_EXCEPTIONS ?= testsuite/gcc/exceptions-runtime testsuite/gcc/exceptions-stock
GCC_LIBGOMP ?= all

GCC_TREE := $(BUILD)/gcc-tests/tree
GCC_TESTS := $(GCC_TREE)/libgomp/testsuite
GCC_FOLDER := $(BUILD)/gcc-tests/$(GCC_SUITE)
gcc_flavour = $(or $(word 2,$(subst :, ,$(1))),$(if $(filter host multicore,$(1)),shared,\
  $(if $(filter nvidia,$(1)),nvidia,separate)))
GCC_FLAVOURS := $(sort $(foreach device,$(GCC_DEVICES),$(call gcc_flavour,$(device))))
GCC_CUDA_FLAGS := $(if $(filter nvidia,$(GCC_FLAVOURS)),\
  -I$(CUDA_HOME)/include -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib64/stubs)

$(GCC_TREE)/unpacked:
	@test -f '$(GCC_SOURCE)' || { echo "No GCC source: install gcc-12-source, or set GCC_SOURCE."; exit 1; }
	@mkdir -p $(@D)
	tar -xf $(GCC_SOURCE) -C $(@D) --strip-components=1 --wildcards '*/libgomp/testsuite/libgomp.oacc-*' \
	  '*/include/gomp-constants.h' '*/goacc/cache-1.*' '*/goacc/firstprivate-mappings-1.*'
	@touch $@

.PHONY: check-gcc check-gcc-programs check-gcc-sample check-gcc-bundle
check-gcc-programs: $(GCC_TREE)/unpacked $(GCC_REBUILD_ON)
	@testsuite/gcc/plan $(abspath $(GCC_TESTS)) $(GCC_FOLDER) '$(GCC_FILTER)' $(GCC_FLAVOURS)
	@cat $(GCC_EXCEPTIONS) >$(GCC_FOLDER)/exceptions
	@$(MAKE) -s -r -C $(GCC_FOLDER) -f plan.mk $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS)) \
	  CC='$(GCC_CC)' CXX='$(GCC_CXX)' FC='$(GCC_FC)' REBUILD_ON='$(abspath $(GCC_REBUILD_ON))' \
	  FORTRAN_FLAGS='$(if $(findstring nvptx,$(GCC_FLAGS)),-foffload-options=-lgfortran)' \
	  FLAGS="$(GCC_FLAGS) $(GCC_CUDA_FLAGS) -I$(abspath $(GCC_TREE))/include \
	  -I$(abspath $(GCC_TESTS))/libgomp.oacc-c-c++-common"

check-gcc: check-gcc-programs $(BUILD)/lib/liboacc.so
	@cd $(GCC_FOLDER) && JOBS=$(JOBS) LIBGOMP=$(GCC_LIBGOMP) \
	  LIBOACC='$(if $(SANITIZE),$(shell $(CC) -print-file-name=lib$(if $(filter thread,$(SANITIZE)),t,a)san.so) )$(abspath $(BUILD)/lib/$(SONAME))' \
	  ASAN_OPTIONS=detect_leaks=0 $(abspath testsuite/gcc/run) $(GCC_DEVICES)

# The tests of data clauses and of the API, which are the runtime's part, in C and Fortran.
GCC_SAMPLE := ^(c|fortran)/(data-|deep-copy-|update-|asyncwait-|no_create|optional-data|host_data|lib-[12])
check-gcc-sample:
	@$(MAKE) --no-print-directory check-gcc GCC_FILTER='$(GCC_SAMPLE)'

# A folder whose run.sh needs only bash and the device's driver.
GCC_BUNDLE := $(GCC_FOLDER)-bundle
GCC_NVPTX_PLUGIN = $(shell $(GCC_CC) -print-file-name=libgomp-plugin-nvptx.so.1)
check-gcc-bundle: check-gcc-programs $(BUILD)/lib/liboacc.so
	@rm -rf $(GCC_BUNDLE) && mkdir -p $(GCC_BUNDLE)/lib
	@cd $(GCC_FOLDER) && { find cases subr.ptx -type f; cat cases/*/*/* | sed -n 's/^program=//p' | sort -u | \
	  while read -r program; do ls "$$program" "$$program.log" 2>/dev/null; done; } | \
	  xargs cp --parents -t $(abspath $(GCC_BUNDLE))
	@cp testsuite/gcc/run $(GCC_BUNDLE) && cp $(GCC_FOLDER)/exceptions $(GCC_BUNDLE)
	@cp $(BUILD)/lib/$(SONAME) $(GCC_BUNDLE)/lib
	@$(if $(findstring nvptx,$(GCC_FLAGS)),cp -L $(GCC_NVPTX_PLUGIN) $(GCC_BUNDLE)/lib)
	@mk/make-portable $(GCC_BUNDLE) libgomp
	@printf '#!/bin/sh\ncd "$$(dirname "$$0")" && LIBGOMP=$${LIBGOMP:-%s} exec ./run $${DEVICES:-%s}\n' \
	  '$(GCC_LIBGOMP)' '$(GCC_DEVICES)' >$(GCC_BUNDLE)/run.sh && chmod +x $(GCC_BUNDLE)/run.sh
	@echo "$(GCC_BUNDLE)/run.sh runs the tests"

# The host code of another GCC, such as conda-forge's: make check-gcc-other GCC_PREFIX=FOLDER
.PHONY: check-gcc-other
other_gcc = $(firstword $(wildcard $(GCC_PREFIX)/bin/*-gnu-$(1) $(GCC_PREFIX)/bin/$(1)))
check-gcc-other:
	@test -n '$(GCC_PREFIX)' -a -x '$(call other_gcc,gcc)' || \
	  { echo "Set GCC_PREFIX to a folder whose bin has gcc, g++ and gfortran."; exit 1; }
	@$(MAKE) --no-print-directory check-gcc GCC_SUITE=gcc$$($(call other_gcc,gcc) -dumpversion) \
	  GCC_CC=$(call other_gcc,gcc) GCC_CXX=$(call other_gcc,g++) GCC_FC=$(call other_gcc,gfortran) \
	  GCC_FLAGS='-foffload=disable -fpermissive -Wl,-rpath,$(GCC_PREFIX)/lib' \
	  GCC_EXCEPTIONS='testsuite/gcc/exceptions-no-offload $(GCC_EXCEPTIONS)'
