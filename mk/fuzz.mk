# Coverage-guided fuzzing. Each tests/fuzz/NAME_fuzz.c defines LLVMFuzzerTestOneInput; the files in
# tests/fuzz/NAME/, if there is such a folder, are its first inputs.
.PHONY: fuzz fuzz-each

FUZZ_SECONDS ?= 60
FUZZ_NAMES := $(or $(ONLY),$(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c)))

fuzz: ## run each libFuzzer target for FUZZ_SECONDS; ONLY=reel picks one
	@scripts/setup.sh install headless run fuzz
	@$(MAKE) $(PARALLEL) BUILD=$(BUILD)/fuzz CC=clang HEADLESS=1 CFLAGS='-O1 -g' \
		INSTRUMENT='$(SANITIZERS) -fsanitize=fuzzer-no-link' fuzz-each

fuzz-each: $(FUZZ_NAMES:%=fuzz-run-%)

fuzz-run-%: $(BUILD)/tests/fuzz/%_fuzz FORCE
	@mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* $(wildcard tests/fuzz/$*/)

$(BUILD)/tests/fuzz/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(LIBRARY)
	$(call show,LINK)$(LINK) -fsanitize=fuzzer

$(BUILD)/tests/fuzz/reel_fuzz: $(BUILD)/tests/unit/sample_reel.o
$(BUILD)/tests/fuzz/ptx_fuzz: $(BUILD)/tests/unit/ptx_runner.o
