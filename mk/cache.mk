# Needs clang and its libFuzzer.  Inputs that fail are left in $(BUILD)/fuzz.
FUZZ_SECONDS ?= 60
$(BUILD)/fuzz/cache: testsuite/fuzz/cache.c $(addprefix liboacc/,core/cache.c core/cache_key.c \
  core/source.c base/text.c base/error.c base/settings.c)
	@mkdir -p $(@D)
	clang -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $(INTERNAL_CPPFLAGS) \
	  $^ -Wl,--wrap=text_add_file -o $@

.PHONY: fuzz-cache
fuzz-cache: $(BUILD)/fuzz/cache
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=500 -artifact_prefix=$(<D)/
