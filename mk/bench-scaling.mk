BENCH_FILES += $(BUILD)/bench/runtime/scaling
