#include "tracer/base/utf8.h"

#include "tracer/base/alloc.h"
#include "tracer/base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char REPLACEMENT[] = "\xef\xbf\xbd";
static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

// The length of the character that starts here; 0 if it is ill-formed or NUL.
static size_t character_length(const char *bytes, size_t size) {
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (uint8_t)bytes[0];
    if (lead < 0x80)
        return lead != 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc0 || lead > 0xf4 || length > size)
        return 0;
    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((uint8_t)bytes[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < LEAST[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

static size_t valid_prefix(const char *bytes, size_t size) {
    size_t at = 0;
    for (size_t length = 1; at < size && length; at += length)
        length = character_length(bytes + at, size - at);
    return at;
}

bool utf8_is_valid(const char *bytes, size_t size) {
    return valid_prefix(bytes, size) == size;
}

char *utf8_repair(const char *bytes, size_t size) {
    Text text = {0};
    for (size_t at = 0; at < size; at++) {
        size_t length = valid_prefix(bytes + at, size - at);
        text_add(&text, bytes + at, length);
        at += length;
        if (at < size)
            text_add(&text, REPLACEMENT, strlen(REPLACEMENT));
    }
    return text_take(&text);
}

void text_convert(const char *encoding, const char *to, const char *bytes, size_t size,
                  Text *text) {
    iconv_t converter = iconv_open(to, encoding);
    if ((intptr_t)converter == -1) {
        text_add(text, bytes, size);
        return;
    }
    size_t unit = text_starts_with(encoding, "UTF-16") ? 2 : 1;
    char *rest = (char *)bytes;
    while (size > 0) {
        char piece[4096];
        char *end = piece;
        size_t room = sizeof piece;
        bool stuck = iconv(converter, &rest, &size, &end, &room) == (size_t)-1 && errno != E2BIG;
        text_add(text, piece, (size_t)(end - piece));
        if (stuck) {
            size_t skipped = size < unit ? size : unit;
            text_add(text, REPLACEMENT, strlen(REPLACEMENT));
            rest += skipped;
            size -= skipped;
        }
    }
    iconv_close(converter);
}

// Common Chinese characters are pairs of high bytes, whereas accented letters mostly stand alone.
static bool looks_like_gbk(const uint8_t *bytes, size_t size) {
    size_t pairs = 0;
    size_t alone = 0;
    for (size_t at = 0; at < size; at++) {
        if (bytes[at] < 0x80)
            continue;
        if (at + 1 == size || bytes[++at] < 0x40)
            return false;
        *(bytes[at] >= 0x80 ? &pairs : &alone) += 1;
    }
    return pairs > 2 * alone;
}

// Whether the text is UTF-8 with, at worst, a few stray bytes.
static bool looks_like_utf8(const char *bytes, size_t size) {
    size_t wide = 0;
    size_t stray = 0;
    for (size_t at = 0; at < size;) {
        size_t length = character_length(bytes + at, size - at);
        wide += length > 1;
        stray += length == 0 && bytes[at] != '\0';
        at += length ? length : 1;
    }
    return wide >= 4 * stray;
}

// NULL for UTF-8.
static const char *guess_encoding(const char *bytes, size_t size) {
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1])))
        return "UTF-16LE";
    if (size >= 2 && (memcmp(bytes, "\xfe\xff", 2) == 0 || (!bytes[0] && bytes[1])))
        return "UTF-16BE";
    if ((size >= 3 && memcmp(bytes, BYTE_ORDER_MARK, 3) == 0) || looks_like_utf8(bytes, size))
        return NULL;
    return looks_like_gbk((const uint8_t *)bytes, size) ? "GB18030" : "WINDOWS-1252";
}

char *utf8_from_source(const char *bytes, size_t size) {
    const char *encoding = guess_encoding(bytes, size);
    Text converted = {0};
    if (encoding)
        text_convert(encoding, "UTF-8", bytes, size, &converted);
    else
        text_add(&converted, bytes, size);
    char *text = utf8_repair(text_string(&converted), converted.length);
    text_free(&converted);

    char *kept = text;
    for (const char *at = text + (text_starts_with(text, BYTE_ORDER_MARK) ? 3 : 0); *at; at++) {
        if (*at != '\r')
            *kept++ = *at;
        else if (at[1] != '\n')
            *kept++ = '\n';
    }
    *kept = '\0';
    return text;
}

void utf8_add_markup(Text *out, const char *text) {
    static const char MARKS[] = "<>&\"";
    static const char *const ENTITIES[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    for (const char *end = text + strlen(text); text < end;) {
        size_t length = character_length(text, (size_t)(end - text));
        const char *mark = strchr(MARKS, *text);
        bool is_control = (uint8_t)*text < ' ' && *text != '\n' && *text != '\t';
        // XML has no place for U+FFFE and U+FFFF either.
        bool is_barred =
            length == 3 && text_starts_with(text, "\xef\xbf") && (uint8_t)text[2] >= 0xbd;
        if (mark)
            text_print(out, "%s", ENTITIES[mark - MARKS]);
        else if (length == 0 || is_control || is_barred)
            text_print(out, "&#xfffd;");
        else
            text_add(out, text, length);
        text += length ? length : 1;
    }
}
