# The tuned library beside CUB, and the gallery's teaching versions beside each other, on a GPU.
.PHONY: bench-gpu bench-tuned bench-teaching

NVCC ?= nvcc
NVCC_FLAGS ?= -O3 -std=c++17 -arch=native
TUNED_OBJECTS := $(patsubst %.cu,$(BUILD)/gpu/%.o,$(wildcard kernels/tuned/library/*.cu))
TEACHING := $(shell sed -n 's/^\([a-z][^ ]*\) .*/\1/p' tests/bench/tuned/teaching.txt)

bench-gpu: bench-tuned bench-teaching
# They take turns on the GPU, under -j too.
bench-teaching: | $(if $(filter bench-gpu bench-tuned,$(MAKECMDGOALS)),bench-tuned)

bench-tuned: $(BUILD)/gpu/race ## check kernels/tuned on an NVIDIA GPU, and time it beside CUB
	@$<

bench-teaching: $(TEACHING:%=$(BUILD)/gpu/timed/%) ## time the gallery's programs on an NVIDIA GPU
	@tests/bench/tuned/teaching.sh $(BUILD)/gpu/timed

$(BUILD)/gpu/%.o: %.cu
	@command -v $(NVCC) >/dev/null || { echo 'This benchmark needs nvcc and a GPU.' >&2; exit 2; }
	@mkdir -p $(@D)
	$(call show,NVCC)$(NVCC) $(NVCC_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/gpu/race: $(BUILD)/gpu/tests/bench/tuned/race.o $(TUNED_OBJECTS)
	$(call show,LINK)$(NVCC) $(NVCC_FLAGS) -o $@ $^

$(BUILD)/gpu/timed/%: $(BUILD)/gpu/kernels/%.o $(BUILD)/gpu/tests/bench/tuned/stopwatch.o
	@mkdir -p $(@D)
	$(call show,LINK)$(NVCC) $(NVCC_FLAGS) -o $@ $^ \
		-Xlinker --wrap=main,--wrap=__cudaLaunchKernel,--wrap=cudaLaunchKernel

-include $(shell find $(BUILD)/gpu -name '*.d' 2>/dev/null)
