// The layout of the timeline view, which timeline.c and timeline_order.c draw on.
#ifndef WARPREEL_VIZ_VIEWS_TIMELINE_H
#define WARPREEL_VIZ_VIEWS_TIMELINE_H

#include "viz/views/widgets.h"

typedef struct {
    uint64_t key;     // device and stream, or HOST_ROW_KEY
    double free_from; // where its last bar ended
} StreamRow;

// The host's row comes last.
#define HOST_ROW_KEY UINT64_MAX

typedef struct {
    const DrawContext *context;
    LIST(StreamRow) streams;
    Box viewport;
    double pitch, top;
    double origin, scale; // the x of time 0, and units per nanosecond
    double duration;
} TimelineChart;

static inline bool timeline_has_host_row(const TimelineChart *chart) {
    return chart->streams.items[chart->streams.count - 1].key == HOST_ROW_KEY;
}

// timeline.c: an operation's bar, clipped to a little more than the viewport.
Box timeline_bar(const TimelineChart *chart, const ReelOperation *operation);

// timeline_order.c: waits and races.
// Whether the host needs a row, to show its waits or a race with it.
bool timeline_shows_host(const Reel *reel, size_t stream_count);
// Adds to the legend what there is to see. `has_host` is as timeline_shows_host returned.
void timeline_order_legend(Text *out, const Reel *reel, bool has_host);
// Adds to an operation's caption what it waits for and what it races with.
void timeline_order_caption(Text *out, const Reel *reel, uint32_t operation);
void timeline_draw_waits(const TimelineChart *chart);
void timeline_draw_races(const TimelineChart *chart);

#endif
