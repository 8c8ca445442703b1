// The typefaces, found through fontconfig and drawn by SDL2_ttf. Needs no display.
//
// Text is measured without hinting, so its width is proportional to its size and one layout serves
// every scale and back end. A character that a typeface lacks comes from one that has it.
#ifndef WARPREEL_VIZ_DRAW_FONT_H
#define WARPREEL_VIZ_DRAW_FONT_H

#include "tracer/base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { FONT_TEXT, FONT_BOLD, FONT_CODE, FONT_CODE_BOLD, FONT_COUNT } Font;

// A glyph can be drawn at this many positions within one pixel.
enum { GLYPH_PHASES = 3 };

typedef struct {
    int left, top; // of the coverage, from the pen on the baseline
    int width, height;
    uint8_t coverage[];
} Glyph;

typedef struct Fonts Fonts;

Fonts *fonts_open(Error *error);
void fonts_close(Fonts *fonts);
const char *fonts_family(const Fonts *fonts, Font font);
// In ems.
double fonts_advance(Fonts *fonts, Font font, uint32_t character);
double fonts_measure(Fonts *fonts, Font font, const char *text, size_t length);
// The result is valid until the next call.
const Glyph *fonts_glyph(Fonts *fonts, Font font, uint32_t character, double pixels, int phase);

#endif
