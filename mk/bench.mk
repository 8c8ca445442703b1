# The benchmarks of the CPU engine and the grader.
.PHONY: bench bench-cpu bench-class

bench: bench-cpu bench-class ## run the benchmarks that need no GPU

bench-cpu: ## time the CPU engine beside Oclgrind, and check how its time, memory and reel grow
	@scripts/setup.sh install $(NEEDS) run bench
	@$(MAKE) $(PARALLEL) all $(BUILD)/tests/bench/cpu/peer
	@tests/bench/cpu/run.sh $(BUILD)/warpreel $(BUILD)/tests/bench/cpu/peer

$(BUILD)/tests/bench/cpu/peer: $(BUILD)/tests/bench/cpu/peer.o
	$(call show,LINK)$(CC) $(LDFLAGS) -o $@ $< -lOpenCL

bench-class: ## time each lab's solution, and a class of 300
	@scripts/setup.sh install $(NEEDS) run test bench
	@$(MAKE) $(PARALLEL) all
	@tests/bench/class.sh $(BUILD)/warpreel
