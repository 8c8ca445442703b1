# build/warpreel-threads has ThreadSanitizer. Only the code that runs on several threads is built
# again for it; the library has the rest.
.PHONY: test-jobs

THREADED := $(filter $(addprefix tracer/,base/% cpu/% engine/% estimate/% model/% reel/contents% \
	trace/%),$(CORE))

$(BUILD)/threads/%.o: %.c $(BUILD)/flags.stamp
	@mkdir -p $(@D)
	$(call show,CC)$(CC) $(ALL_CFLAGS) -O1 -g1 -fsanitize=thread -MMD -MP -c -o $@ $<

$(BUILD)/warpreel-threads: $(THREADED:%.c=$(BUILD)/threads/%.o) $(CLI:%.c=$(BUILD)/%.o) $(LIBRARY)
	$(call show,LINK)$(LINK) -fsanitize=thread

test-slow: $(BUILD)/warpreel-threads

test-jobs: all $(BUILD)/warpreel-threads ## compare many jobs with one, on SEEDS=20 sets of kernels
	@SEEDS=$(or $(SEEDS),20) $(RUN_TESTS) jobs threads

-include $(shell find $(BUILD)/threads -name '*.d' 2>/dev/null)
