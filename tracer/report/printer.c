#include "tracer/report/printer.h"

#include "tracer/base/file.h"
#include "tracer/base/text.h"
#include "tracer/base/utf8.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PAGE_COLUMNS = 96, SOURCE_LINE_COLUMNS = 140, NAME_COLUMNS = 72, PATH_COLUMNS = 48 };

static const char *const SGR_CODES[] = {[STYLE_BOLD] = "1",
                                        [STYLE_FAINT] = "2",
                                        [STYLE_RED] = "1;31",
                                        [STYLE_YELLOW] = "33",
                                        [STYLE_GREEN] = "32"};

Printer printer_begin(FILE *out, const Reel *reel) {
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool coloured = isatty(fileno(out)) && !(no_color && *no_color) && terminal &&
                    strcmp(terminal, "dumb") != 0;
    return (Printer){out, reel, coloured};
}

static void replace_control_characters(Text *text) {
    for (size_t i = 0; i < text->length; i++) {
        unsigned char byte = (unsigned char)text->bytes[i];
        if ((byte < ' ' && byte != '\n') || byte == 0x7f)
            text->bytes[i] = ' ';
    }
}

void print(const Printer *printer, TerminalStyle style, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&text, format, arguments);
    va_end(arguments);
    replace_control_characters(&text);
    if (printer->coloured && style != STYLE_PLAIN)
        fprintf(printer->out, "\033[%sm%s\033[0m", SGR_CODES[style], text_string(&text));
    else
        fputs(text_string(&text), printer->out);
    text_free(&text);
}

// The bytes of `text` that go on one line. A word longer than the line stays whole.
static size_t line_length(const char *text, size_t columns) {
    size_t length = strcspn(text, "\n");
    if (length <= columns)
        return length;
    for (length = columns; length > 0; length--)
        if (text[length] == ' ')
            return length;
    return strcspn(text + 1, " \n") + 1;
}

void print_paragraph(const Printer *printer, int indent, const char *format, ...) {
    Text paragraph = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&paragraph, format, arguments);
    va_end(arguments);
    for (const char *rest = text_string(&paragraph); *rest;) {
        size_t length = line_length(rest, (size_t)(PAGE_COLUMNS - indent));
        print(printer, STYLE_PLAIN, "%*s%.*s\n", indent, "", (int)length, rest);
        rest += length + (rest[length] != '\0');
    }
    text_free(&paragraph);
}

bool has_source_line(const Reel *reel, ReelLocation location) {
    return strcspn(reel_line(reel, location), "\n") > 0;
}

int fitting_length(const char *text, size_t length, size_t max) {
    return (int)utf8_prefix_length(text, length, max);
}

void print_source_line(const Printer *printer, ReelLocation location) {
    const char *text = reel_line(printer->reel, location);
    size_t length = strcspn(text, "\n");
    print(printer, STYLE_PLAIN, "%.*s%s\n", fitting_length(text, length, SOURCE_LINE_COLUMNS), text,
          length > SOURCE_LINE_COLUMNS ? "..." : "");
}

static Phrase format_scaled(uint64_t amount, double factor, const char *const units[4]) {
    double scaled = (double)amount;
    int unit = 0;
    for (; unit < 3 && scaled >= factor; unit++)
        scaled /= factor;
    return phrase("%.*f %s", unit > 0, scaled, units[unit]);
}

Phrase phrase_bytes(uint64_t bytes) {
    return format_scaled(bytes, 1024, (const char *const[]){"bytes", "KiB", "MiB", "GiB"});
}

Phrase phrase_duration(uint64_t nanoseconds) {
    return format_scaled(nanoseconds, 1000, (const char *const[]){"ns", "us", "ms", "s"});
}

Phrase phrase_location(const Reel *reel, ReelLocation place) {
    if (place.source == REEL_NONE)
        return phrase("unknown line");
    const char *path = reel->sources.items[place.source].path;
    if (strlen(path) > PATH_COLUMNS)
        path = file_base_name(path);
    return phrase("%.*s:%" PRIu32, fitting_length(path, strlen(path), SOURCE_LINE_COLUMNS), path,
                  place.line);
}

Phrase format_kernel(const ReelKernel *kernel) {
    size_t length = strlen(kernel->name);
    return phrase("%.*s%s", fitting_length(kernel->name, length, NAME_COLUMNS), kernel->name,
                  length > NAME_COLUMNS ? "..." : "");
}

static Phrase format_size(Dim3 size) {
    if (size.z != 1)
        return phrase("(%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", size.x, size.y, size.z);
    if (size.y != 1)
        return phrase("(%" PRIu32 ", %" PRIu32 ")", size.x, size.y);
    return phrase("%" PRIu32, size.x);
}

Phrase format_shape(const ReelLaunch *launch) {
    return phrase("<<<%s, %s>>>", format_size(launch->grid).text, format_size(launch->block).text);
}
