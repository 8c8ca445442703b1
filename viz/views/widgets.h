// Small drawings and layout helpers that the views and the frame share.
#ifndef WARPREEL_VIZ_VIEWS_WIDGETS_H
#define WARPREEL_VIZ_VIEWS_WIDGETS_H

#include "viz/model/format.h"
#include "viz/views/context.h"

#include <math.h>

#define FONT_SIZE_TITLE 23.0
#define FONT_SIZE_CAPTION 18.0
#define FONT_SIZE_BODY 14.0
#define FONT_SIZE_SMALL 12.0
#define FONT_SIZE_TINY 10.5

#define LEGEND_DOT "   ·   "

Color tone_color(const Theme *theme, uint32_t tone);
// A pale background of a colour, on which ordinary text is legible.
Color tint(const DrawContext *context, Color color);
TextStyle muted_style(const DrawContext *context, double size, Align align, double max_width);
// The size, at most `style.size`, at which the text fits a box; 0 when that is too small to read.
double fitted_size(const DrawContext *context, TextStyle style, const char *text, Box box);
// Centres the text in a box, and shrinks it to fit. Returns false if it had to be left out.
bool draw_fitted(const DrawContext *context, Box box, TextStyle style, const char *text);
// A horizontal bar, filled to a share from 0 to 1.
void draw_bar(const DrawContext *context, Box box, double share, Color color);
// A bar between a label and a value.
typedef struct {
    Phrase label, value;
    double label_width, value_width;
    double share;
    Color emphasis; // of a row that stands out; else 0
} BarRow;

void draw_bar_row(const DrawContext *context, Box box, const BarRow *row);
// A disc with the letter of one place of a finding: A, B and so on.
void draw_badge(const DrawContext *context, Point center, double radius, uint32_t place);
void draw_pick_ring(const DrawContext *context, Box box, double radius);
// A message in the middle of an empty picture.
void draw_placeholder(const DrawContext *context, Box box, const char *message);
// Marks a gap: in red, or in grey if it is no sign of a mistake.
void draw_hatching(const DrawContext *context, Box box, bool is_expected);
// One muted line along the bottom of a box.
void draw_footnote(const DrawContext *context, Box box, const char *text);
// Cuts one or two lines off the bottom of a box, and draws the legend there.
void draw_legend(const DrawContext *context, Box *box, const char *legend);
// A scroll bar's thumb at the right edge of a box, for content of `height`.
void draw_scroll_thumb(const DrawContext *context, Box box, double offset, double height);
// The scroll offset that keeps `focus` near the middle of the viewport, plus the user's scrolling.
double camera_offset(Camera *camera, double focus, double height, Box viewport);
// The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`, for the ticks of an axis.
double round_tick(double least);
// The smallest power of two N such that every Nth of items `spacing` apart is `needed` apart.
uint32_t label_stride(double spacing, double needed);

#endif
