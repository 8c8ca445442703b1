#include "tracer/base/encoding.h"

#include "tracer/base/alloc.h"
#include "tracer/base/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <uchardet.h>

static const char WESTERN[] = "WINDOWS-1252";

// The answers of uchardet that hold for short text too, each with the superset that Windows writes.
// Its other answers do not: it takes a few Western names for Central European, and a few Chinese
// names for Greek.
static const struct {
    const char *detected, *encoding;
} RELIABLE[] = {{"ISO-8859-1", WESTERN},         {"GB18030", "GB18030"}, {"BIG5", "CP950"},
                {"SHIFT_JIS", "CP932"},          {"UHC", "CP949"},       {"EUC-KR", "CP949"},
                {"WINDOWS-1251", "WINDOWS-1251"}};

// NULL if uchardet has no reliable answer.
static const char *ask_uchardet(const char *bytes, size_t size) {
    uchardet_t detector = alloc_or_exit(uchardet_new());
    uchardet_handle_data(detector, bytes, size);
    uchardet_data_end(detector);
    const char *encoding = NULL;
    for (size_t i = 0; i < COUNT_OF(RELIABLE); i++)
        if (strcmp(uchardet_get_charset(detector), RELIABLE[i].detected) == 0)
            encoding = RELIABLE[i].encoding;
    uchardet_delete(detector);
    return encoding;
}

// For text that is too short for uchardet, such as one name: a Chinese character is two non-ASCII
// bytes, and an accented letter is one.
static const char *default_encoding(const uint8_t *bytes, size_t size) {
    size_t pairs = 0, singles = 0;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] < 0x80)
            continue;
        if (++i == size || bytes[i] < 0x40)
            return WESTERN;
        *(bytes[i] >= 0x80 ? &pairs : &singles) += 1;
    }
    return pairs > 2 * singles ? "GB18030" : WESTERN;
}

// uchardet does not report the byte order of UTF-16, and finds it only by its byte order mark.
const char *encoding_detect(const char *bytes, size_t size) {
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1])))
        return "UTF-16LE";
    if (size >= 2 && (memcmp(bytes, "\xfe\xff", 2) == 0 || (!bytes[0] && bytes[1])))
        return "UTF-16BE";
    if ((size >= 3 && memcmp(bytes, UTF8_BYTE_ORDER_MARK, 3) == 0) || utf8_is_valid(bytes, size))
        return "UTF-8";
    const char *detected = ask_uchardet(bytes, size);
    return detected ? detected : default_encoding((const uint8_t *)bytes, size);
}

bool encoding_is_utf16(const char *encoding) {
    return text_starts_with(encoding, "UTF-16");
}

void encoding_convert(const char *from, const char *to, const char *bytes, size_t size, Text *out) {
    iconv_t converter = iconv_open(to, from);
    // Some container images leave out the C library's converters. The ASCII is still of use.
    if ((intptr_t)converter == -1) {
        text_add(out, bytes, size);
        return;
    }
    size_t unit = encoding_is_utf16(from) ? 2 : 1;
    char *rest = (char *)bytes;
    while (size > 0) {
        char buffer[4096], *end = buffer;
        size_t room = sizeof buffer;
        bool is_invalid =
            iconv(converter, &rest, &size, &end, &room) == (size_t)-1 && errno != E2BIG;
        text_add(out, buffer, (size_t)(end - buffer));
        if (is_invalid) {
            size_t skipped = size < unit ? size : unit;
            text_print(out, UTF8_REPLACEMENT);
            rest += skipped;
            size -= skipped;
        }
    }
    iconv_close(converter);
}

// One pasted line can be all that keeps a file from being UTF-8, so lines that are UTF-8 are kept.
static void convert_western(const char *bytes, size_t size, Text *out) {
    for (const char *line = bytes, *end = bytes + size; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        size_t length = (size_t)((newline ? newline + 1 : end) - line);
        if (utf8_is_valid(line, length))
            text_add(out, line, length);
        else
            encoding_convert(WESTERN, "UTF-8", line, length, out);
        line += length;
    }
}

char *encoding_decode(const char *encoding, const char *bytes, size_t size) {
    Text converted = {0};
    if (strcmp(encoding, "UTF-8") == 0)
        text_add(&converted, bytes, size);
    else if (strcmp(encoding, WESTERN) == 0)
        convert_western(bytes, size, &converted);
    else
        encoding_convert(encoding, "UTF-8", bytes, size, &converted);
    char *text = utf8_repair(text_string(&converted), converted.length), *write = text;
    text_free(&converted);

    const char *read = text + (text_starts_with(text, UTF8_BYTE_ORDER_MARK) ? 3 : 0);
    for (; *read; read++) {
        if (*read != '\r')
            *write++ = *read;
        else if (read[1] != '\n')
            *write++ = '\n';
    }
    *write = '\0';
    return text;
}

char *encoding_to_utf8(const char *bytes, size_t size) {
    return encoding_decode(encoding_detect(bytes, size), bytes, size);
}
