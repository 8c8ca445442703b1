// Files and names of unknown encoding. uchardet detects the encoding, and iconv converts it.
#ifndef WARPREEL_BASE_ENCODING_H
#define WARPREEL_BASE_ENCODING_H

#include "tracer/base/text.h"

// Returns iconv's name for the likeliest encoding, as a static string.
const char *encoding_detect(const char *bytes, size_t size);
bool encoding_is_utf16(const char *encoding);
// Appends the converted bytes. What is not valid in the encoding `from` becomes U+FFFD.
void encoding_convert(const char *from, const char *to, const char *bytes, size_t size, Text *out);
// Returns a new string of valid UTF-8, with \n line ends and no byte order mark.
char *encoding_decode(const char *encoding, const char *bytes, size_t size);
// Detects the encoding, and then decodes.
char *encoding_to_utf8(const char *bytes, size_t size);

#endif
