// A short string that lives until the end of the expression that made it: count_words(n).text.
#ifndef WARPREEL_BASE_PHRASE_H
#define WARPREEL_BASE_PHRASE_H

#include <stdint.h>

typedef struct {
    char text[200];
} Phrase;

// Cut short if it does not fit.
Phrase phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));
Phrase count_words(uint64_t count);                    // 3,168
Phrase plural_words(uint64_t count, const char *noun); // 1 sector, 2 launches

#endif
