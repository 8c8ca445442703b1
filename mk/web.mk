# The viewer for a browser: the same C, compiled to WebAssembly. The program holds it as text
# (gzip, then Base64), and copies it into each page.
#
# A kit or a bundle comes with that text, and needs no tools for WebAssembly. Without either, the
# program is built all the same, and says what to install when it is asked for a page.
NOT_CORE += viz/web/wasm/%
# Debian and Ubuntu put wasi-libc under /usr, where a clang without Debian's patches does not look.
WASM_CC ?= clang --target=wasm32-wasi $(if $(wildcard /usr/include/wasm32-wasi),--sysroot=/usr)
WASM := $(BUILD)/wasm
SHIPPED_MODULE ?= $(wildcard mk/viewer.wasm.txt)
WASM_SOURCES = $(filter-out $(NATIVE_VIEWER) viz/web/page.c viz/web/server.c, \
	$(filter viz/%,$(SOURCES)))
# The linker keeps only what the viewer calls.
WASM_SUPPORT = $(patsubst %,tracer/base/%.c,alloc error file_name map phrase string_list \
	text utf8) \
	tracer/model/memory_cost.c $(filter-out %/compression.c %/contents_pack.c %/sources.c %/json.c, \
	$(filter tracer/reel/% tracer/report/% tracer/inspect/%,$(SOURCES)))

# The sanitized and fuzzed builds write no pages.
ifneq ($(INSTRUMENT),)
MODULE := /dev/null
else ifneq ($(SHIPPED_MODULE),)
MODULE := $(SHIPPED_MODULE)
else ifeq ($(shell WASM_CC='$(WASM_CC)' scripts/setup.sh has wasm-toolchain && echo yes),yes)
MODULE := $(WASM)/viewer.wasm.txt
else
MODULE := /dev/null
endif

$(LIBRARY): $(BUILD)/embedded/viewer.wasm.o

$(BUILD)/embedded/viewer.wasm.c: $(filter-out /dev/null,$(MODULE)) $(WASM)/module.stamp
	@mkdir -p $(@D)
	@[ -s $(MODULE) -o -n '$(INSTRUMENT)' ] || printf '%s\n' >&2 \
		'This build cannot write .html pages: there are no working tools for WebAssembly.' \
		'Run `sudo apt-get install clang lld wasi-libc`, and then `make` again.'
	$(call show,EMBED){ echo 'const char viewer_wasm_txt[] = ""'; sed 's/.*/"&"/' $(MODULE); \
		echo ';'; } >$@

$(WASM)/module.stamp: FORCE
	$(call remember,$(MODULE))

$(WASM)/viewer.wasm.txt: $(WASM)/viewer.wasm
	$(call show,GZIP)gzip -9nc $< | base64 >$@

# The stack comes first in memory, so that overflowing it traps.
$(WASM)/viewer.wasm: $(WASM_SOURCES:%.c=$(WASM)/%.o) $(WASM_SUPPORT:%.c=$(WASM)/%.o) \
		$(BUILD)/sources.stamp
	$(call show,LINK)$(WASM_CC) -mexec-model=reactor -o $@ $(filter %.o,$^) -nodefaultlibs -lc \
		-Wl,--strip-all,--stack-first,-z,stack-size=8388608

$(WASM)/%.o: %.c
	@mkdir -p $(@D)
	$(call show,WASM)$(WASM_CC) $(LANGUAGE) -Wall -Wno-deprecated-declarations -O2 \
		-Werror=implicit-function-declaration -MMD -MP -c -o $@ $<

-include $(shell find $(WASM) -name '*.d' 2>/dev/null)
