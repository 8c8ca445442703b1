# The benchmarks of the CPU engine, the wait after an edit, and the grader.
.PHONY: bench bench-cpu bench-edit bench-class bench-sample bench-similar

CLASS_SIZE ?= 300

bench: bench-cpu bench-edit bench-class ## run the benchmarks that need no GPU

bench-cpu: ## time the CPU engine beside Oclgrind and the last release, on one core and on all
	@scripts/setup.sh install $(NEEDS) run bench
	@$(MAKE) $(PARALLEL) all release-build $(BUILD)/tests/bench/cpu/peer
	@tests/bench/cpu/one_job.sh $(BUILD)/warpreel $(RELEASED) $(BUILD)/tests/bench/cpu/peer; \
		status=$$?; tests/bench/cpu/many_jobs.sh $(BUILD)/warpreel && exit $$status

$(BUILD)/tests/bench/cpu/peer: $(BUILD)/tests/bench/cpu/peer.o
	$(call show,LINK)$(CC) $(LDFLAGS) -o $@ $< -lOpenCL

bench-edit: ## time the wait from saving a small program to its verdict, beside the last release
	@scripts/setup.sh install $(NEEDS) run bench
	@$(MAKE) $(PARALLEL) all release-build
	@tests/bench/edit.sh $(BUILD)/warpreel $(RELEASED)

bench-class: ## time each lab's solution, and a class of CLASS_SIZE (300) on two cores
	@scripts/setup.sh install $(NEEDS) run test bench
	@$(MAKE) $(PARALLEL) all release-build
	@tests/bench/class.sh $(BUILD)/warpreel $(RELEASED) $(CLASS_SIZE)

bench-sample: all ## compare the estimates of sampled launches with those of whole ones
	@tests/bench/sample.sh $(BUILD)/warpreel

bench-similar: all ## list the disguised copies, and the other answers, that `class` notes as similar
	@tests/bench/similar.sh $(BUILD)/warpreel
