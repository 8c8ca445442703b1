// A short string that lives until the end of the expression that made it: format_count(n).text.
#ifndef WARPREEL_BASE_PHRASE_H
#define WARPREEL_BASE_PHRASE_H

#include <stdint.h>

typedef struct {
    char text[200];
} Phrase;

// Cut short if it does not fit.
Phrase phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));
Phrase format_count(uint64_t count);                    // 3,168
Phrase format_plural(uint64_t count, const char *noun); // 1 sector, 2 launches

#endif
