# The library that is linked into traced programs. It takes neither CFLAGS nor sanitizers, which
# those programs lack, and has no line tables, so that its frames are never taken for the user's.
RUNTIME_OBJECTS := $(patsubst tracer/host/%.c,$(BUILD)/%.o,$(wildcard tracer/host/runtime/*.c))
EXTRA_TARGETS += $(BUILD)/libwarpreel_runtime.a

$(BUILD)/libwarpreel_runtime.a: $(RUNTIME_OBJECTS)
	$(call show,AR)rm -f $@ && $(AR) rcsD $@ $^

$(BUILD)/runtime/%.o: tracer/host/runtime/%.c
	@mkdir -p $(@D)
	$(call show,CC)$(CC) $(LANGUAGE) $(WARNINGS) -O2 -fPIC -fasynchronous-unwind-tables \
		-MMD -MP -c -o $@ $<

-include $(RUNTIME_OBJECTS:.o=.d)
