// The viewer, for commands: show one reel, or two side by side, in a window or in a file.
//
//     Showing showing = view_options_default(reel, "scan.reel");
//     showing.view = VIEW_LANES;
//     bool done = viewer_has_display() ? viewer_open(&showing, NULL, &error)
//                                      : viewer_export(&showing, "scan.png", &error);
#ifndef WARPREEL_VIZ_VIEWER_H
#define WARPREEL_VIZ_VIEWER_H

#include "tracer/base/bounds.h"
#include "tracer/reel/reel.h"

typedef enum {
    VIEW_DATAFLOW,
    VIEW_LANES,
    VIEW_MEMORY,
    VIEW_GRID,
    VIEW_TIMELINE,
    VIEW_COUNT
} ViewKind;
#define VIEW_CHOICES "dataflow|lanes|memory|grid|timeline"

typedef enum { METRIC_UTILIZATION, METRIC_DIVERGENCE, METRIC_WASTE, METRIC_COUNT } Metric;
#define METRIC_CHOICES "utilization|divergence|waste"

// A number of a ViewOptions that is left to the viewer.
#define OPTION_UNSET UINT64_MAX

// What to show. It borrows all that it points to.
typedef struct {
    const Reel *reels[2];  // the second is NULL unless two are compared
    const char *titles[2]; // what to call each
    ViewKind view;
    // Where to start. With none chosen, a window or a film starts at the beginning, and a still
    // picture shows the view's most telling moment.
    uint64_t launch, block, step, round, warp, thread, finding;
    uint64_t line;    // of source, from 1
    const char *cell; // "out[33]", to light up all that flowed into it; or NULL
    bool worst;       // start at the access that is furthest over its ideal
    uint64_t stops;   // how many a film or a page has at most
    Metric metric;
    uint64_t processors;
    uint64_t width, height; // pixels; 0 leaves them to the viewer
    uint64_t text_percent, speed_percent;
    bool dark, quiz, ptx, no_source, bare, full_screen;
} ViewOptions;

// Where new recordings come from while a window is open.
typedef struct {
    void *context;
    // Asked several times a second, and must not block. Gives a new reel for one side, which the
    // viewer frees, or NULL. What it writes in `notice` is shown.
    Reel *(*poll)(void *context, uint32_t side, Error *notice);
    // Asks for a side's next reel to have one more block. False when that side cannot be traced.
    bool (*record)(void *context, uint32_t side, uint32_t launch, uint64_t block);
} ReelFeed;

typedef struct {
    const char *name, *topic, *summary; // entries of one topic are next to each other
} GalleryEntry;

// One reel, with every choice at its default.
ViewOptions view_options_default(const Reel *reel, const char *title);
// Whether a window can be opened here.
bool viewer_has_display(void);
// The same, with the reason and the remedy if not.
bool viewer_check_display(Error *error);
// The typefaces that pictures would use, in words that the caller frees; or NULL.
char *viewer_describe_fonts(Error *error);
// Runs the window until it is closed. `feed` may be NULL.
bool viewer_open(const ViewOptions *options, const ReelFeed *feed, Error *error);
// Writes a .png, .svg, .gif, .mp4 or .html file, as the path's ending says. Needs no display.
bool viewer_export(const ViewOptions *options, const char *path, Error *error);
// Opens a window to pick an entry from, starting at `*choice`. Sets `*choice` to the entry picked,
// or to `count` when the window was closed.
bool viewer_pick(const GalleryEntry *entries, size_t count, size_t *choice, Error *error);

#endif
