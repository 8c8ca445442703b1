# Format and static checks. FILES="a.c b.sh" narrows both targets to the files named.
.PHONY: lint lint-checks lint-format lint-shell lint-layers format

FILES ?= $(sort $(shell find $(wildcard cli tracer viz grader tests scripts kernels labs solutions slides templates .ci) -type f))
# Test programs and data keep their own layout: tests name their lines.
OWN_FILES = $(filter-out tests/programs/% tests/data/%,$(FILES))
FORMATTED = $(filter %.c %.h %.cu %.cuh,$(OWN_FILES))
SCRIPTS = $(filter %.sh %.bash .ci/run %/run_autograder,$(OWN_FILES))
# Layout and checks change between LLVM releases. Every supported system has release 14.
CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14

lint: ## run clang-format, clang-tidy, shellcheck and the compiler with warnings as errors
	@scripts/setup.sh install headless viewer test lint
	@$(MAKE) $(PARALLEL) --keep-going --output-sync HEADLESS= lint-checks

lint-checks: lint-format lint-shell lint-layers $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter %.c,$(OWN_FILES)))

lint-format:
	@$(if $(FORMATTED),$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED))

# Prints each #include that runs the wrong way.
lint-layers:
	@! grep -rE '#include "(cli|grader|viz)/' tracer
	@! grep -rE '#include "(cli|viz)/' grader
	@! grep -rE '#include "(cli|grader|tracer/(cpu|gpu|engine|device|session))/' viz

lint-shell:
	@$(if $(SCRIPTS),shellcheck --external-sources $(SCRIPTS))

$(BUILD)/lint/labs/%.ok $(BUILD)/lint/templates/%.ok: LAB_HEADERS := -idirafter tracer/include

$(BUILD)/lint/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	$(call show,LINT)$(CC) $(ALL_CFLAGS) $(LAB_HEADERS) -g0 -Werror \
		-MMD -MP -MT $@ -MF $@.d -S -o /dev/null $<
	@$(CLANG_TIDY) --quiet $< -- $(LANGUAGE) $(WARNINGS) $(PACKAGE_CFLAGS) $(LAB_HEADERS) \
		-fno-caret-diagnostics
	@touch $@

format: ## lay the sources out as lint wants them
	$(CLANG_FORMAT) -i $(FORMATTED)

-include $(shell find $(BUILD)/lint -name '*.d' 2>/dev/null)
