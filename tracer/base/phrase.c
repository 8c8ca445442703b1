#include "tracer/base/phrase.h"

#include "tracer/base/text.h"

#include <inttypes.h>
#include <stdio.h>

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Phrase count_words(uint64_t count) {
    return count < 1000 ? phrase("%" PRIu64, count)
                        : phrase("%s,%03" PRIu64, count_words(count / 1000).text, count % 1000);
}

Phrase plural_words(uint64_t count, const char *noun) {
    const char *ending = text_ends_with(noun, "ch") || text_ends_with(noun, "ss") ? "es" : "s";
    return phrase("%s %s%s", count_words(count).text, noun, count == 1 ? "" : ending);
}
