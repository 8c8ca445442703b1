#include "cli/view_options.h"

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

static bool take_size(Options *options, ViewOptions *view_options) {
    const char *text = NULL;
    if (!options_value(options, "--size", &text))
        return false;
    char *end = NULL;
    view_options->width = strtoull(text, &end, 10);
    view_options->height = *end == 'x' ? strtoull(end + 1, &end, 10) : 0;
    if (*end || view_options->width < LIMIT_LEAST_WIDTH ||
        view_options->height < LIMIT_LEAST_HEIGHT || view_options->width > LIMIT_PICTURE_SIDE ||
        view_options->height > LIMIT_PICTURE_SIDE)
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

static bool take_start(Options *options, ViewOptions *view_options) {
    int view = 0;
    if (options_choice(options, "--view", VIEW_CHOICES, &view)) {
        view_options->view = (ViewKind)view;
        return true;
    }
    return options_number(options, "--launch", UINT32_MAX, &view_options->launch) ||
           options_number(options, "--block", INT64_MAX, &view_options->block) ||
           options_number(options, "--step", UINT32_MAX, &view_options->step) ||
           options_number(options, "--round", UINT32_MAX, &view_options->round) ||
           options_number(options, "--warp", UINT32_MAX, &view_options->warp) ||
           options_number(options, "--thread", UINT32_MAX, &view_options->thread) ||
           options_number(options, "--finding", UINT32_MAX, &view_options->finding) ||
           options_value(options, "--cell", &view_options->cell) ||
           options_number(options, "--line", UINT32_MAX, &view_options->line) ||
           take_switch(options, "--worst", &view_options->worst);
}

static bool take_appearance(Options *options, ViewOptions *view_options) {
    int choice = 0;
    if (options_choice(options, "--theme", "light|dark", &choice)) {
        view_options->dark = choice == 1;
        return true;
    }
    if (options_choice(options, "--metric", METRIC_CHOICES, &choice)) {
        view_options->metric = (Metric)choice;
        return true;
    }
    return take_size(options, view_options) ||
           take_range(options, "--text", LIMIT_SMALLEST_TEXT_PERCENT, LIMIT_LARGEST_TEXT_PERCENT,
                      &view_options->text_percent) ||
           take_range(options, "--speed", LIMIT_SLOWEST_PERCENT, LIMIT_FASTEST_PERCENT,
                      &view_options->speed_percent) ||
           take_range(options, "--processors", 1, LIMIT_BLOCK_THREADS, &view_options->processors) ||
           take_switch(options, "--quiz", &view_options->quiz) ||
           take_switch(options, "--no-source", &view_options->no_source) ||
           take_switch(options, "--bare", &view_options->bare) ||
           take_switch(options, "--ptx", &view_options->ptx);
}

bool view_options_take(ViewOptions *view_options, Options *options) {
    return take_start(options, view_options) || take_appearance(options, view_options);
}

bool view_options_take_stops(ViewOptions *view_options, Options *options) {
    return take_range(options, "--stops", 1, LIMIT_EXPORTED_STOPS, &view_options->stops);
}
