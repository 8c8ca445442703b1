// Source files in the encodings that students' editors write.
#include "tests/unit/harness.h"
#include "tracer/base/utf8.h"

#include <stdlib.h>
#include <string.h>

#define EXPECT_DECODED(bytes, expected) expect_decoded(bytes, sizeof(bytes) - 1, expected)

static void expect_decoded(const char *bytes, size_t size, const char *expected) {
    char *text = utf8_from_source(bytes, size);
    EXPECT_STRING(text, expected);
    free(text);
}

TEST(line_ends_become_newlines) {
    EXPECT_DECODED("a\r\nb\rc\n\r\n", "a\nb\nc\n\n");
    EXPECT_DECODED("", "");
}

TEST(utf8_is_kept_without_its_mark) {
    EXPECT_DECODED("\xef\xbb\xbf// größe 和\n", "// größe 和\n");
}

TEST(utf16_is_read_in_either_order) {
    EXPECT_DECODED("\xff\xfei\0\xe9\0\r\0\n\0", "ié\n");
    EXPECT_DECODED("\xfe\xff\0i\0\xe9\0\n", "ié\n");
    EXPECT_DECODED("i\0n\0t\0", "int");
}

TEST(latin1_and_gbk_are_told_apart) {
    EXPECT_DECODED("// Gr\xf6\xdf"
                   "e f\xfcr x\n",
                   "// Größe für x\n");
    EXPECT_DECODED("// caf\xe9\n", "// café\n");
    EXPECT_DECODED("// \xcf\xdf\xb3\xcc\xbf\xe9\n", "// 线程块\n");
}

TEST(ill_formed_sequences_are_invalid) {
    const char *const samples[] = {"\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82",
                                   "\x80"};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        EXPECT(!utf8_is_valid(samples[i], strlen(samples[i])));
    EXPECT(utf8_is_valid("\xf0\x9f\x98\x80", 4));
}

TEST(any_bytes_become_valid_text) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        char bytes[24];
        size_t size = harness_random(&seed) % sizeof bytes;
        for (size_t i = 0; i < size; i++)
            bytes[i] = (char)harness_random(&seed);
        char *text = utf8_from_source(bytes, size);
        EXPECT(utf8_is_valid(text, strlen(text)) && !strchr(text, '\r'));
        free(text);
    }
}
