# Builds build/warpreel. Sources are found by folder, so a new file needs no entry here.
BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES := libzstd zlib jansson sdl2 SDL2_ttf fontconfig libpng
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
ALL_CFLAGS = -std=c11 -D_GNU_SOURCE -I. -ffp-contract=off $(WARNINGS) $(CFLAGS) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LIBRARIES = $(shell pkg-config --libs $(PACKAGES)) -lstdc++ -lm -ldl -lpthread

CORE := $(filter-out tracer/runtime/%,$(shell find tracer viz -name '*.c' 2>/dev/null))
CLI := $(wildcard cli/*.c)

$(BUILD)/warpreel: $(CLI:%.c=$(BUILD)/%.o) $(BUILD)/libwarpreel.a
	$(CC) $(CFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/libwarpreel.a: $(CORE:%.c=$(BUILD)/%.o)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
