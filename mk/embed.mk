# Text files that are compiled into the program. FOLDER/a-page.js becomes the C string a_page_js.
EMBEDDED := $(wildcard tracer/model/gpus/*.json) grader/defend/useless_work.cuh
EMBEDDED += $(addprefix viz/web/,page.html page.css canvas.js input.js page.js served.js)
EMBEDDED += quiz/formats/quiz.css quiz/formats/practice.js

$(LIBRARY): $(EMBEDDED:%=$(BUILD)/embedded/%.o)

$(BUILD)/embedded/%.c: % mk/embed.mk
	@mkdir -p $(@D)
	$(call show,EMBED){ echo 'const char $(subst -,_,$(subst .,_,$(<F)))[] = {'; \
		od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g"; echo '0};'; } >$@

$(BUILD)/embedded/%.o: $(BUILD)/embedded/%.c $(BUILD)/flags.stamp
	$(call show,CC)$(CC) $(ALL_CFLAGS) -c -o $@ $<
