# Format and static checks. FILES="a.c b.sh" narrows both targets to the files named.
.PHONY: lint lint-checks lint-format lint-shell lint-javascript lint-lua lint-layers format

LAYERED_FOLDERS := cli grader quiz viz tracer
FILES ?= $(sort $(shell find $(wildcard $(LAYERED_FOLDERS) tests scripts kernels labs solutions \
	site slides templates python .ci) -type f))
# Test programs and data keep their own layout: tests refer to their line numbers.
OWN_FILES = $(filter-out tests/programs/% tests/data/%,$(FILES))
FORMATTED = $(filter %.c %.h %.cu %.cuh,$(OWN_FILES))
SCRIPTS = $(filter %.sh %.bash .ci/run %/run_autograder,$(OWN_FILES))
JAVASCRIPT = $(filter %.js %.mjs,$(OWN_FILES))
LUA = $(filter %.lua,$(OWN_FILES))
# Layout and checks change between LLVM releases. Every supported system has release 14.
CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14
# A Node.js from elsewhere does not know where Debian keeps ESLint's modules.
ESLINT ?= NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint

lint: ## check the C, shell, JavaScript, Lua and Python, the compiler's warnings, and the folders' layers
	@scripts/setup.sh install headless viewer test lint
	@$(MAKE) $(PARALLEL) --keep-going --output-sync HEADLESS= lint-checks

lint-checks: lint-shell lint-format lint-javascript lint-lua lint-layers \
	$(patsubst %.c,$(BUILD)/lint/%.ok,$(filter %.c,$(OWN_FILES)))

lint-format:
	@$(if $(FORMATTED),$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED))

lint-layers:
	@scripts/check_layers.sh scripts/layers.txt $(LAYERED_FOLDERS)

lint-shell:
	@$(if $(SCRIPTS),shellcheck --external-sources $(SCRIPTS))

lint-javascript:
	@$(if $(JAVASCRIPT),$(ESLINT) --format unix --max-warnings 0 $(JAVASCRIPT))

lint-lua:
	@$(if $(LUA),luacheck --quiet --formatter plain --codes $(LUA))

# Each C file must compile with no warning. With -Werror in CFLAGS, as .ci/run has it, the build's
# own objects show that. Otherwise lint compiles a set of its own.
STRICT_BUILD := $(if $(filter -Werror,$(CFLAGS)),$(BUILD),$(BUILD)/lint)

# The object that an .ok file needs inherits this.
$(BUILD)/lint/labs/%.ok $(BUILD)/lint/templates/%.ok: LANGUAGE += -idirafter tracer/include

$(BUILD)/lint/%.o: %.c
	@mkdir -p $(@D)
	$(call show,CC)$(CC) $(ALL_CFLAGS) -g0 -Werror -MMD -MP -c -o $@ $<

$(BUILD)/lint/%.ok: %.c $(STRICT_BUILD)/%.o .clang-tidy
	@mkdir -p $(@D)
	$(call show,LINT)$(CLANG_TIDY) --quiet $< -- $(LANGUAGE) $(WARNINGS) $(PACKAGE_CFLAGS) \
		-fno-caret-diagnostics
	@touch $@

format: ## lay the sources out as lint wants them
	$(CLANG_FORMAT) -i $(FORMATTED)

-include $(shell find $(addprefix $(BUILD)/,lint labs templates) -name '*.d' 2>/dev/null)
