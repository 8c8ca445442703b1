# The CPU engine's benchmark.
.PHONY: bench bench-cpu

bench: bench-cpu ## run the benchmarks that need no GPU

bench-cpu: ## time the CPU engine beside Oclgrind, and check how its time, memory and reel grow
	@scripts/setup.sh install $(NEEDS) run bench
	@$(MAKE) $(PARALLEL) all $(BUILD)/tests/bench/cpu/peer
	@tests/bench/cpu/run.sh $(BUILD)/warpreel $(BUILD)/tests/bench/cpu/peer

$(BUILD)/tests/bench/cpu/peer: $(BUILD)/tests/bench/cpu/peer.o
	$(call show,LINK)$(CC) $(LDFLAGS) -o $@ $< -lOpenCL
