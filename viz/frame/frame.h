// A whole frame: (decks, controls, size) in, a list of shapes out.
#ifndef WARPREEL_VIZ_FRAME_FRAME_H
#define WARPREEL_VIZ_FRAME_FRAME_H

#include "viz/draw/scene.h"
#include "viz/views/cursor.h"

// A line of the list of keys.
typedef struct {
    const char *keys, *meaning;
} KeyHelp;

// All that a frame shows besides its decks.
typedef struct {
    int width, height; // pixels
    double text_size;  // 1 is the usual
    bool dark, source, ptx;
    bool bare;     // only the picture and its caption
    bool quiz;     // what is to come is not shown
    bool hidden;   // nor are the values of the stop itself, until asked for
    bool overview; // a still of no chosen step: what is to come is drawn as strongly as the rest
    Metric metric;
    uint32_t processors;
    bool playing;
    double speed;
    double progress; // of the move into this stop, from 0 to 1
    // For a window only.
    bool interactive;
    bool pointing; // the pointer is at rest in the window
    Point pointer;
    const KeyHelp *help; // NULL unless the list is open
    size_t help_count;
    char notice[sizeof(Error)]; // a message, or the question being answered
} Controls;

// Clamps each deck's camera to what there is to see, and otherwise leaves the decks alone.
void frame_build(Scene *scene, ViewCursor *cursors, uint32_t cursor_count,
                 const Controls *controls);
// The deck with most stops, which the scrubber shows.
uint32_t frame_leading_side(const ViewCursor *cursors, uint32_t cursor_count);
void gallery_build(Scene *scene, const GalleryEntry *entries, uint32_t count, uint32_t chosen,
                   Camera *camera, const Controls *controls);
// The next number of processors to offer, up or down.
uint32_t processors_next(uint32_t processors, int direction);
// "Dataflow"
const char *view_name(ViewKind view);

#endif
