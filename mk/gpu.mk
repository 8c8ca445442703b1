# The GPU engine's tests and benchmark.
.PHONY: test-gpu bench-gpu

# warpreel with the CPU engine for its GPU, so that `make test-slow` covers that engine anywhere.
SIMULATED := $(BUILD)/warpreel-simulated-gpu

$(SIMULATED): $(CLI:%.c=$(BUILD)/%.o) $(BUILD)/tests/gpu/simulated_driver.o $(LIBRARY)
	$(call show,LINK)$(LINK)

test-slow: $(SIMULATED)

test-gpu: all ## check the GPU engine on an NVIDIA GPU, against the CPU engine and Nsight Compute
	@JOBS=2 $(RUN_TESTS) $(or $(ONLY:%=tests/gpu/%_test.sh),tests/gpu/*_test.sh)

bench-gpu: all ## time a recording on an NVIDIA GPU, beside the native kernels and compute-sanitizer
	@tests/bench/gpu/run.sh $(BUILD)/warpreel
