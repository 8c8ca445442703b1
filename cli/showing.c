#include "cli/showing.h"

#include "tracer/base/bounds.h"

#include <inttypes.h>
#include <stdlib.h>

static bool take_range(Options *options, const char *name, uint64_t least, uint64_t most,
                       uint64_t *value) {
    if (!options_number(options, name, most, value))
        return false;
    if (*value < least)
        options_fail(options, "%s takes at least %" PRIu64 ", not %" PRIu64, name, least, *value);
    return true;
}

static bool take_size(Options *options, Showing *showing) {
    const char *text = NULL;
    if (!options_value(options, "--size", &text))
        return false;
    char *end = NULL;
    showing->width = strtoull(text, &end, 10);
    showing->height = *end == 'x' ? strtoull(end + 1, &end, 10) : 0;
    if (*end || showing->width < LIMIT_LEAST_WIDTH || showing->height < LIMIT_LEAST_HEIGHT ||
        showing->width > LIMIT_PICTURE_SIDE || showing->height > LIMIT_PICTURE_SIDE)
        options_fail(options, "--size takes pixels, from %dx%d to %dx%d, not '%s'",
                     LIMIT_LEAST_WIDTH, LIMIT_LEAST_HEIGHT, LIMIT_PICTURE_SIDE, LIMIT_PICTURE_SIDE,
                     text);
    return true;
}

static bool take_switch(Options *options, const char *name, bool *value) {
    bool taken = options_flag(options, name);
    *value |= taken;
    return taken;
}

static bool take_place(Options *options, Showing *showing) {
    int view = 0;
    if (options_choice(options, "--view", VIEW_CHOICES, &view)) {
        showing->view = (ViewKind)view;
        return true;
    }
    return options_number(options, "--launch", UINT32_MAX, &showing->launch) ||
           options_number(options, "--block", INT64_MAX, &showing->block) ||
           options_number(options, "--step", UINT32_MAX, &showing->step) ||
           options_number(options, "--round", UINT32_MAX, &showing->round) ||
           options_number(options, "--warp", UINT32_MAX, &showing->warp) ||
           options_number(options, "--thread", UINT32_MAX, &showing->thread) ||
           options_number(options, "--finding", UINT32_MAX, &showing->finding) ||
           options_value(options, "--cell", &showing->cell) ||
           options_number(options, "--line", UINT32_MAX, &showing->line) ||
           take_switch(options, "--worst", &showing->worst);
}

static bool take_look(Options *options, Showing *showing) {
    int choice = 0;
    if (options_choice(options, "--theme", "light|dark", &choice)) {
        showing->dark = choice == 1;
        return true;
    }
    if (options_choice(options, "--metric", METRIC_CHOICES, &choice)) {
        showing->metric = (Metric)choice;
        return true;
    }
    return take_size(options, showing) ||
           take_range(options, "--text", LIMIT_SMALLEST_TEXT_PERCENT, LIMIT_LARGEST_TEXT_PERCENT,
                      &showing->text_percent) ||
           take_range(options, "--speed", LIMIT_SLOWEST_PERCENT, LIMIT_FASTEST_PERCENT,
                      &showing->speed_percent) ||
           take_range(options, "--processors", 1, LIMIT_BLOCK_THREADS, &showing->processors) ||
           take_switch(options, "--quiz", &showing->quiz) ||
           take_switch(options, "--no-source", &showing->no_source) ||
           take_switch(options, "--bare", &showing->bare) ||
           take_switch(options, "--ptx", &showing->ptx);
}

bool showing_take(Showing *showing, Options *options) {
    return take_place(options, showing) || take_look(options, showing);
}

bool showing_take_stops(Showing *showing, Options *options) {
    return take_range(options, "--stops", 1, LIMIT_EXPORTED_STOPS, &showing->stops);
}
