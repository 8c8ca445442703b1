// Prints a report's text: colour, wrapping, figures and source lines.
//
// A reel may come from anyone, so control characters are replaced before they reach the terminal.
#ifndef WARPREEL_REPORT_PRINTER_H
#define WARPREEL_REPORT_PRINTER_H

#include "tracer/base/phrase.h"
#include "tracer/reel/reel.h"

#include <stdio.h>

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_RED,
    STYLE_YELLOW,
    STYLE_GREEN
} TerminalStyle;

typedef struct {
    FILE *out;
    const Reel *reel;
    bool coloured;
} Printer;

Printer printer_begin(FILE *out, const Reel *reel);
void print(const Printer *printer, TerminalStyle style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Whole lines, each indented and broken between words.
void print_paragraph(const Printer *printer, int indent, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// The line's text without its indentation, then a newline.
void print_source_line(const Printer *printer, ReelLocation location);
bool has_source_line(const Reel *reel, ReelLocation location);
// How many of `length` bytes fit in `max`, without cutting a UTF-8 character.
int fitting_length(const char *text, size_t length, size_t max);

Phrase phrase_bytes(uint64_t bytes);                          // 1.5 MiB
Phrase phrase_duration(uint64_t nanoseconds);                 // 2.5 us
Phrase phrase_location(const Reel *reel, ReelLocation place); // scan.cu:21
Phrase format_kernel(const ReelKernel *kernel);               // the name, cut if it is long
Phrase format_shape(const ReelLaunch *launch);                // <<<(4, 4), 256>>>

#endif
