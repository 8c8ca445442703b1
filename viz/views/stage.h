// What the parts of a frame share. Each draw_ function fills the box that it is given.
#ifndef WARPREEL_VIZ_VIEWS_STAGE_H
#define WARPREEL_VIZ_VIEWS_STAGE_H

#include "viz/model/sentences.h"
#include "viz/views/frame.h"

#include <math.h>

typedef struct {
    Scene *scene;
    const Theme *theme;
    const Controls *controls;
    Deck *deck;
    double progress; // the controls', eased; 1 for a deck that stood still
} Stage;

// Sizes of type.
#define TYPE_TITLE 23.0
#define TYPE_CAPTION 18.0
#define TYPE_BODY 14.0
#define TYPE_SMALL 12.0
#define TYPE_TINY 10.5

// The views.
void draw_dataflow(const Stage *stage, Box box);
void draw_lanes(const Stage *stage, Box box);
void draw_memory(const Stage *stage, Box box);
void draw_grid(const Stage *stage, Box box);
void draw_timeline(const Stage *stage, Box box);

// Beside them. Those that give a height use only so much of the top of the box.
double draw_source(const Stage *stage, Box box);
double draw_warps(const Stage *stage, Box box);
double warps_height(const Deck *deck);
void draw_request_bars(const Stage *stage, Box box);
double draw_finding(const Stage *stage, Box box);
void draw_totals(const Stage *stage, const Deck *other, Box box);
void draw_processors(const Stage *stages, Box box);
void draw_scrubber(const Stage *stage, Box box, bool labelled);

// Above them.
void draw_tooltip(const Stage *stages);
void draw_notice(const Stage *stage);
void draw_help(const Stage *stage);

// parts.c: small things that several of the above need.
Color tone_color(const Theme *theme, uint32_t tone);
// A pale ground of a colour, on which ink is legible.
Color tint(const Stage *stage, Color color);
Style muted_style(const Stage *stage, double size, Align align, double room);
// The size, at most `style.size`, at which the text fits a box; 0 when that is too small to read.
double fitted_size(const Stage *stage, Style style, const char *text, Box box);
// Centres the text in a box, made smaller if need be, or leaves it out.
bool draw_fitted(const Stage *stage, Box box, Style style, const char *text);
void draw_bar(const Stage *stage, Box box, double share, Color color);
// A lettered disc for one side of a finding.
void draw_badge(const Stage *stage, Point center, double radius, uint32_t place);
void draw_pick_ring(const Stage *stage, Box box, double radius);
// A message in the middle of an empty picture.
void draw_absence(const Stage *stage, Box box, const char *message);
// One muted line along the bottom of a box.
void draw_small_print(const Stage *stage, Box box, const char *text);
#define LEGEND_DOT "   ·   "
// Takes the lines that a legend needs off the bottom of a box, and draws it there.
void draw_legend(const Stage *stage, Box *box, const char *legend);
// A thumb at the right edge that shows which part of a taller picture is in the box.
void draw_scroll_thumb(const Stage *stage, Box box, double offset, double height);
// How far down a picture of some height to look, so as to centre on `focus`.
double camera_offset(Camera *camera, double focus, double height, Box view);
// The least power of two that labels `spacing` apart must be stepped by, to be `needed` apart.
uint32_t label_stride(double spacing, double needed);
// The finding on show, or NULL.
const ReelFinding *deck_finding(const Deck *deck);

#endif
