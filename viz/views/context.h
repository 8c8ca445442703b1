// What the parts of a frame share. Each draw_ function fills the box that it is given.
#ifndef WARPREEL_VIZ_VIEWS_CONTEXT_H
#define WARPREEL_VIZ_VIEWS_CONTEXT_H

#include "viz/frame/frame.h"
#include "viz/model/describe.h"

#include <math.h>

typedef struct {
    Scene *scene;
    const Theme *theme;
    const Controls *controls;
    ViewCursor *cursor;
    double progress; // the controls', eased; 1 for a deck that stood still
} DrawContext;

// Sizes of type.
#define FONT_SIZE_TITLE 23.0
#define FONT_SIZE_CAPTION 18.0
#define FONT_SIZE_BODY 14.0
#define FONT_SIZE_SMALL 12.0
#define FONT_SIZE_TINY 10.5

// The views.
void draw_dataflow(const DrawContext *context, Box box);
void draw_lanes(const DrawContext *context, Box box);
void draw_memory(const DrawContext *context, Box box);
void draw_grid(const DrawContext *context, Box box);
void draw_timeline(const DrawContext *context, Box box);

// Beside them. Those that give a height use only so much of the top of the box.
double draw_source(const DrawContext *context, Box box);
double draw_warps(const DrawContext *context, Box box);
double warps_height(const ViewCursor *cursor);
void draw_request_bars(const DrawContext *context, Box box);
double draw_finding(const DrawContext *context, Box box);
void draw_totals(const DrawContext *context, const ViewCursor *other, Box box);
void draw_processors(const DrawContext *contexts, Box box);
void draw_scrubber(const DrawContext *context, Box box, bool labelled);

// Above them.
void draw_tooltip(const DrawContext *contexts);
void draw_notice(const DrawContext *context);
void draw_help(const DrawContext *context);

// parts.c: small things that several of the above need.
Color tone_color(const Theme *theme, uint32_t tone);
// A pale ground of a colour, on which ink is legible.
Color tint(const DrawContext *context, Color color);
TextStyle muted_style(const DrawContext *context, double size, Align align, double max_width);
// The size, at most `style.size`, at which the text fits a box; 0 when that is too small to read.
double fitted_size(const DrawContext *context, TextStyle style, const char *text, Box box);
// Centres the text in a box, made smaller if need be, or leaves it out.
bool draw_fitted(const DrawContext *context, Box box, TextStyle style, const char *text);
void draw_bar(const DrawContext *context, Box box, double share, Color color);
// A lettered disc for one side of a finding.
void draw_badge(const DrawContext *context, Point center, double radius, uint32_t place);
void draw_pick_ring(const DrawContext *context, Box box, double radius);
// A message in the middle of an empty picture.
void draw_placeholder(const DrawContext *context, Box box, const char *message);
// One muted line along the bottom of a box.
void draw_footnote(const DrawContext *context, Box box, const char *text);
#define LEGEND_DOT "   ·   "
// Takes the lines that a legend needs off the bottom of a box, and draws it there.
void draw_legend(const DrawContext *context, Box *box, const char *legend);
// A thumb at the right edge that shows which part of a taller picture is in the box.
void draw_scroll_thumb(const DrawContext *context, Box box, double offset, double height);
// How far down a picture of some height to look, so as to centre on `focus`.
double camera_offset(Camera *camera, double focus, double height, Box view);
// The least power of two that labels `spacing` apart must be stepped by, to be `needed` apart.
uint32_t label_stride(double spacing, double needed);
// The finding on show, or NULL.
const ReelFinding *cursor_finding(const ViewCursor *cursor);

#endif
