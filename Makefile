# Builds build/warpreel. Sources are found by folder, so a new file needs no entry here.
# `make help` lists the targets.
#
# A fragment in mk/ may add to:
#   EXTRA_TARGETS   files that build/warpreel needs at run time
#   NOT_CORE        patterns of sources that are no part of the library
BUILD ?= build
CFLAGS ?= -O2 -g
CORES := $(shell nproc 2>/dev/null || echo 2)
# For targets that do a whole job: use every core unless the caller chose a number.
PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))

PACKAGES := libzstd zlib jansson libseccomp libarchive libutf8proc uchardet
NATIVE_VIEWER := viz/window/% viz/export/% $(addprefix viz/draw/,font.c raster.c svg.c)
ifeq ($(HEADLESS),1)
NEEDS := headless
NOT_CORE := tracer/host/runtime/% $(NATIVE_VIEWER)
CLI := $(wildcard cli/*.c)
else
NEEDS := headless viewer
PACKAGES += sdl2 SDL2_ttf fontconfig libpng
NOT_CORE := tracer/host/runtime/%
CLI := $(filter-out cli/headless.c,$(wildcard cli/*.c))
endif

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
PACKAGE_LIBRARIES := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null)
# The last two make arm64 compute what x86-64 does.
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -ffp-contract=off -fsigned-char
ALL_CFLAGS = $(LANGUAGE) $(WARNINGS) $(CFLAGS) $(INSTRUMENT) $(PACKAGE_CFLAGS)
LIBRARIES = $(PACKAGE_LIBRARIES) -lstdc++ -lm -ldl -lpthread
LINK = $(CC) $(CFLAGS) $(INSTRUMENT) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES)
LIBRARY := $(BUILD)/libwarpreel.a

# `make V=1` shows whole commands in place of one short line each.
show = $(if $(V),,@printf '  %-5s %s\n' '$(1)' '$@';)
# Rewrites the target only when the text differs, so that what depends on it follows the text.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all help clean needs FORCE

SOURCES := $(sort $(shell find $(wildcard tracer viz grader quiz) -name '*.c'))
CORE = $(filter-out $(NOT_CORE),$(SOURCES))

include $(sort $(wildcard mk/*.mk))

all: $(BUILD)/warpreel ## build build/warpreel; HEADLESS=1 leaves out the window and pictures

ifeq ($(TRIES_PREBUILT),)
all: $(EXTRA_TARGETS) $(PREBUILT)/sources.sum

$(BUILD)/warpreel: $(CLI:%.c=$(BUILD)/%.o) $(LIBRARY) | $(EXTRA_TARGETS)
	$(call show,LINK)$(LINK)
else
$(BUILD)/warpreel: FORCE
	@sh scripts/prebuilt.sh use $(PREBUILT_KIND) $(BUILD) || $(MAKE) $(PARALLEL) FROM_SOURCE=1 all
endif

$(LIBRARY): $(CORE:%.c=$(BUILD)/%.o) $(BUILD)/sources.stamp
	$(call show,AR)rm -f $@ && $(AR) rcs $@ $(filter %.o,$^)

$(BUILD)/%.o: %.c $(BUILD)/flags.stamp
	@mkdir -p $(@D)
	$(call show,CC)$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/flags.stamp: FORCE | needs
	$(call remember,$(CC) $(CFLAGS) $(INSTRUMENT))

$(BUILD)/sources.stamp: FORCE
	$(call remember,$(CORE) $(CLI))

$(EXTRA_TARGETS): | needs

needs:
	@CC='$(CC)' scripts/setup.sh check $(NEEDS)

clean: ## remove all that was built
	rm -rf $(BUILD)

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.* ## \(.*\)/\1|\2/p' Makefile mk/*.mk | \
		awk -F'|' '{ printf "  make %-14s %s\n", $$1, $$2 }'

-include $(shell find $(addprefix $(BUILD)/,cli tracer viz grader quiz tests) -name '*.d' 2>/dev/null)
