# The translator of OpenCL C.  Cached kernels are keyed on a digest of its sources.
LANGUAGE_FILES := $(sort $(shell find liboacc/language -type f))

$(BUILD)/gen/liboacc/language/digest.inc: $(LANGUAGE_FILES)
	@mkdir -p $(@D)
	@cat $^ | cksum | sed 's/.*/"&"/' >$@

$(BUILD)/obj/liboacc/language/translate.o: $(BUILD)/gen/liboacc/language/digest.inc

# Needs clang and its libFuzzer.  Inputs that fail are left in $(BUILD)/fuzz.
FUZZ_SECONDS ?= 60
$(BUILD)/fuzz/language: testsuite/fuzz/language.c $(LANGUAGE_FILES) \
  $(BUILD)/gen/liboacc/language/digest.inc | $(EMBEDDED_INCLUDES)
	@mkdir -p $(@D)
	clang -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $(INTERNAL_CPPFLAGS) \
	  $(filter %.c,$^) liboacc/base/text.c liboacc/base/error.c -Wl,--wrap=text_add_file -o $@

.PHONY: fuzz-language
fuzz-language: $(BUILD)/fuzz/language
	testsuite/fuzz/language-seeds $<-inputs
	ASAN_OPTIONS=intercept_strstr=0 \
	  $< -max_total_time=$(FUZZ_SECONDS) -max_len=1500 -timeout=30 -artifact_prefix=$(<D)/ $<-inputs
