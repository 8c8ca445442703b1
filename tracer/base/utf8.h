// Text of unknown encoding, made into valid UTF-8.
#ifndef WARPREEL_BASE_UTF8_H
#define WARPREEL_BASE_UTF8_H

#include "tracer/base/text.h"

// Whether the bytes are well-formed UTF-8 with no NUL.
bool utf8_is_valid(const char *bytes, size_t size);
// A new string with U+FFFD in place of each NUL and each byte that is not UTF-8.
char *utf8_repair(const char *bytes, size_t size);
// A source file as a new UTF-8 string with \n line ends and no byte order mark. The file may be
// UTF-8, UTF-16, GBK or Windows-1252, which covers Latin-1; the last two are told apart by a guess.
char *utf8_from_source(const char *bytes, size_t size);
// Appends the bytes in the encoding `to`, or as they are where the C library lacks either encoding.
void text_convert(const char *encoding, const char *to, const char *bytes, size_t size, Text *text);
// Adds any text so that it stays text in XML or HTML, as an element's content or an attribute.
void utf8_add_markup(Text *out, const char *text);

#endif
