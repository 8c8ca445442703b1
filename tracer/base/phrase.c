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

Phrase format_count(uint64_t count) {
    return count < 1000 ? phrase("%" PRIu64, count)
                        : phrase("%s,%03" PRIu64, format_count(count / 1000).text, count % 1000);
}

Phrase format_plural(uint64_t count, const char *noun) {
    const char *ending = text_ends_with(noun, "ch") || text_ends_with(noun, "ss") ? "es" : "s";
    return phrase("%s %s%s", format_count(count).text, noun, count == 1 ? "" : ending);
}
