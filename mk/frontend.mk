# The GCC plugin and the drivers oacc-gcc, oacc-g++ and oacc-gfortran.  The plugin serves the one GCC
# that PLUGIN_CC names; the drivers run that and the C++ and Fortran compilers of its family.
PLUGIN_CC ?= gcc
PLUGIN_CXX ?= $(subst gcc@,g++,$(subst gcc-,g++-,$(if $(filter %gcc,$(PLUGIN_CC)),$(PLUGIN_CC)@,$(PLUGIN_CC))))
PLUGIN_FC ?= $(subst g++,gfortran,$(PLUGIN_CXX))
PLUGIN_HEADERS := $(shell $(PLUGIN_CC) -print-file-name=plugin 2>/dev/null)/include
CXXFLAGS ?= -O2

ifeq ($(and $(wildcard $(PLUGIN_HEADERS)/gcc-plugin.h),$(shell command -v $(PLUGIN_CXX))),)
.PHONY: no-frontend
all: no-frontend
no-frontend:
	@echo "note: no plugin headers or no g++ for $(PLUGIN_CC) (Debian: gcc-12-plugin-dev), so the" \
	  "plugin and the drivers oacc-gcc, oacc-g++ and oacc-gfortran are left out"
else
# GCC's headers include gmp.h and mpc.h, which a compiler with its own sysroot does not find.
GMP_FOLDERS := $(sort $(dir $(wildcard /usr/include/mpc.h /usr/include/*-linux-gnu/gmp.h)))
FRONTEND_CXXFLAGS := -std=gnu++17 -Ifrontend -Iliboacc -isystem $(PLUGIN_HEADERS) $(addprefix -idirafter ,$(GMP_FOLDERS)) -fno-rtti
PLUGIN_OBJECTS ?= $(BUILD)/obj
FRONTEND_OBJECTS := $(patsubst %.cc,$(PLUGIN_OBJECTS)/%.o,$(wildcard frontend/*.cc frontend/*/*.cc frontend/*/*/*.cc))
FRONTEND_DRIVERS := $(addprefix $(BUILD)/bin/oacc-,gcc g++ gfortran)
FRONTEND := $(addprefix $(BUILD)/lib/liboacc/,oacc.so oacc.specs prebuild.specs no-static-libgomp.ld libgomp.a link-mpi) \
  $(FRONTEND_DRIVERS) $(if $(shell command -v $(PLUGIN_FC)),$(BUILD)/include/oacc_marks.mod)

COMPILE_FRONTEND = $(PLUGIN_CXX) -I$(PLUGIN_OBJECTS)/frontend $(FRONTEND_CXXFLAGS) -fPIC -fno-exceptions \
  -fvisibility-inlines-hidden -Wall -Wextra $(WERROR_FLAG) $(CXXFLAGS)

$(PLUGIN_OBJECTS)/frontend/precompiled.h.gch: frontend/precompiled.h
	@mkdir -p $(@D)
	$(SHOW)$(COMPILE_FRONTEND) -x c++-header $< -o $@

$(FRONTEND_OBJECTS): $(PLUGIN_OBJECTS)/%.o: %.cc | $(PLUGIN_OBJECTS)/frontend/precompiled.h.gch
	@mkdir -p $(@D)
	$(SHOW)$(COMPILE_FRONTEND) -include precompiled.h -MMD -MP -c $< -o $@
-include $(FRONTEND_OBJECTS:.o=.d)

$(BUILD)/lib/liboacc/oacc.so: $(FRONTEND_OBJECTS) frontend/gcc/plugin.map
	@mkdir -p $(@D)
	$(SHOW)$(PLUGIN_CXX) -shared $(CXXFLAGS) -Wl,--version-script=frontend/gcc/plugin.map \
	  $(FRONTEND_OBJECTS) -o $@

# The linker of a compiler with its own sysroot must be shown the libffi that liboacc needs.
LINK_LIBFFI = $(if $(filter-out /,$(shell $(PLUGIN_CC) -print-sysroot)),--as-needed $(realpath $(shell $(CC) -print-file-name=libffi.so)) )
$(BUILD)/lib/liboacc/oacc.specs: frontend/driver/oacc.specs
	@mkdir -p $(@D)
	@sed 's|@LIBFFI@|$(LINK_LIBFFI)|' $< >$@

$(BUILD)/lib/liboacc/no-static-libgomp.ld: frontend/driver/no-static-libgomp.ld
$(BUILD)/lib/liboacc/libgomp.a: frontend/driver/empty-libgomp.ld
$(BUILD)/lib/liboacc/prebuild.specs: frontend/driver/prebuild.specs
$(addprefix $(BUILD)/lib/liboacc/,no-static-libgomp.ld libgomp.a prebuild.specs):
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/lib/liboacc/link-mpi: frontend/driver/link-mpi.sh
	@install -D -m 755 $< $@

# The drivers run during other people's builds, so they have no sanitizers.
DRIVER_SOURCES := $(wildcard frontend/driver/*.c)
driver_flags = -D_GNU_SOURCE -DCOMPILER='"$(1)"' -DLANGUAGE=$(2) -DCUDA_HOME='"$(CUDA_HOME)"'
$(BUILD)/bin/oacc-gcc: DRIVER_FLAGS := $(call driver_flags,$(PLUGIN_CC),ONLY_C)
$(BUILD)/bin/oacc-g++: DRIVER_FLAGS := $(call driver_flags,$(PLUGIN_CXX),ONLY_CXX)
$(BUILD)/bin/oacc-gfortran: DRIVER_FLAGS := $(call driver_flags,$(PLUGIN_FC),ONLY_FORTRAN)
$(BUILD)/lint/frontend/driver/%: TIDY_FLAGS = $(call driver_flags,gcc,ONLY_C)
$(FRONTEND_DRIVERS): $(DRIVER_SOURCES) $(wildcard frontend/driver/*.h)
	@mkdir -p $(@D)
	$(SHOW)$(CC) -std=c11 $(WARNINGS) $(CPPFLAGS) $(filter-out $(SANITIZE_FLAGS),$(CFLAGS)) $(DRIVER_FLAGS) \
	  $(LDFLAGS) $(DRIVER_SOURCES) -o $@

# gfortran leaves a module file alone when its contents would not change.
$(BUILD)/include/oacc_marks.mod: frontend/directives/oacc_marks.f90
	@mkdir -p $(@D)
	$(SHOW)$(PLUGIN_FC) -fsyntax-only -J$(@D) $<
	@touch $@

all: $(FRONTEND)
DEMOS += laplace integral concurrent
$(BUILD)/examples/concurrent: EXAMPLE_FLAGS += -stdpar
endif

# GCC's own run tests, built by the drivers.  GCC_DEVICES and GCC_FILTER choose among them.
PLUGIN_SUITE = GCC_SUITE=plugin GCC_FLAGS=-fverify-oacc-ir GCC_LIBGOMP=none GCC_REBUILD_ON='$(FRONTEND)' \
  GCC_CC=$(abspath $(BUILD))/bin/oacc-gcc GCC_CXX=$(abspath $(BUILD))/bin/oacc-g++ \
  GCC_FC=$(abspath $(BUILD))/bin/oacc-gfortran GCC_DEVICES='$(or $(DEVICES),emulator)' \
  GCC_EXCEPTIONS='testsuite/gcc/exceptions-runtime testsuite/gcc/exceptions-plugin'
.PHONY: check-gcc-plugin check-gcc-plugin-bundle
check-gcc-plugin check-gcc-plugin-bundle: $(FRONTEND) $(BUILD)/lib/liboacc.so $(PUBLIC_HEADERS) $(FORTRAN_FILES)
	@$(MAKE) --no-print-directory $(subst -plugin,,$@) $(PLUGIN_SUITE)

# For CI: the first test of most families in C and Fortran, and those written for C++.
GCC_PLUGIN_SAMPLE := ^(c|fortran)/(?!a[bcst]|lib|pr[0-9]|reduction|loop-red).*[a-z]-1[.]|[.]C
.PHONY: check-gcc-plugin-sample
check-gcc-plugin-sample:
	@$(MAKE) --no-print-directory check-gcc-plugin GCC_FILTER='$(GCC_PLUGIN_SAMPLE)'
