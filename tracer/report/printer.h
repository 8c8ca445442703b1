// Putting a report's words on a stream: colour, wrapping, figures and source lines.
//
// Reels come from other people, so no control character of theirs reaches the terminal.
#ifndef WARPREEL_REPORT_PRINTER_H
#define WARPREEL_REPORT_PRINTER_H

#include "tracer/reel/reel.h"

#include <stdio.h>

typedef enum { INK_PLAIN, INK_BOLD, INK_FAINT, INK_RED, INK_YELLOW, INK_GREEN } Ink;

typedef struct {
    FILE *out;
    const Reel *reel;
    bool coloured;
} Printer;

// A short string that lives until the end of the expression that made it: count_words(n).text.
typedef struct {
    char text[160];
} Words;

Printer printer_begin(FILE *out, const Reel *reel);
void print(const Printer *printer, Ink ink, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Whole lines, each indented and broken between words.
void print_paragraph(const Printer *printer, int indent, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// The line's text without its indentation, then a newline.
void print_source_line(const Printer *printer, ReelLocation location);
bool has_source_line(const Reel *reel, ReelLocation location);

Words words_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
Words count_words(uint64_t count);                       // 3,168
Words plural_words(uint64_t count, const char *noun);    // 1 sector, 2 launches
Words byte_words(uint64_t bytes);                        // 1.5 MiB
Words time_words(uint64_t nanoseconds);                  // 2.5 us
Words place_words(const Reel *reel, ReelLocation place); // scan.cu:21
Words kernel_words(const ReelKernel *kernel);            // the name, cut if it is long
Words shape_words(const ReelLaunch *launch);             // <<<(4, 4), 256>>>

#endif
