// Source files in the encodings that students' editors write.
#include "tests/unit/harness.h"
#include "tracer/base/encoding.h"
#include "tracer/base/utf8.h"

#include <stdlib.h>
#include <string.h>

#define EXPECT_DECODED(bytes, expected) expect_decoded(bytes, sizeof(bytes) - 1, expected)

static void expect_decoded(const char *bytes, size_t size, const char *expected) {
    char *text = encoding_to_utf8(bytes, size);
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

// uchardet alone takes each of these for another alphabet.
TEST(short_western_names_keep_their_accents) {
    EXPECT_DECODED("S\xf8ren \xc5"
                   "berg",
                   "Søren Åberg");
    EXPECT_DECODED("I\xf1"
                   "aki Pe\xf1"
                   "a",
                   "Iñaki Peña");
    EXPECT_DECODED("\x8aime \x8eic", "Šime Žic");
    EXPECT_DECODED("Niccol\xf2 F\xf2", "Niccolò Fò");
}

TEST(other_windows_code_pages_are_detected) {
    EXPECT_DECODED("// \x83\x58\x83\x8c\x83\x62\x83\x68\x82\xcc\x90\xab\x94\x5c",
                   "// スレッドの性能");
    EXPECT_DECODED("// \xea\xe0\xe6\xe4\xfb\xe9\x20\xef\xee\xf2\xee\xea", "// каждый поток");
    EXPECT_DECODED("// \xb0\xa2\x20\xbd\xba\xb7\xb9\xb5\xe5\xb0\xa1\x20\xc7\xcf\xb3\xaa\xbe\xbf",
                   "// 각 스레드가 하나씩");
}

TEST(one_pasted_line_leaves_the_others_utf8) {
    EXPECT_DECODED("// caf\xe9\nint größe;\n", "// café\nint größe;\n");
}

TEST(any_bytes_become_valid_text) {
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char bytes[24];
        size_t size = harness_random(&seed) % sizeof bytes;
        for (size_t i = 0; i < size; i++)
            bytes[i] = (char)harness_random(&seed);
        char *text = encoding_to_utf8(bytes, size);
        EXPECT(utf8_is_valid(text, strlen(text)) && !strchr(text, '\r'));
        free(text);
    }
}
