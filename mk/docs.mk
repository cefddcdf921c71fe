# docs/settings.md is made from the table of settings, and `make lint` sees that it is current.
$(BUILD)/gen/settings.md: docs/make-settings.c $(INTERNAL_LIBRARY)
	@mkdir -p $(@D)
	$(SHOW)$(CC) $(INTERNAL_CPPFLAGS) $(INTERNAL_CFLAGS) $(CFLAGS) $^ $(RUNTIME_LIBS) -o $(@D)/make-settings
	@$(@D)/make-settings >$@

.PHONY: docs lint-docs
docs: $(BUILD)/gen/settings.md
	cp $< docs/settings.md
lint: $(if $(FILES),,lint-docs)
lint-docs: $(BUILD)/gen/settings.md
	@diff -u docs/settings.md $< || { echo "docs/settings.md is out of date: run make docs"; exit 1; }
