// Decoding, checking, cutting and escaping UTF-8.
#include "tests/unit/harness.h"
#include "tracer/base/utf8.h"

#include <string.h>

TEST(ill_formed_sequences_are_invalid) {
    const char *const samples[] = {"\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82",
                                   "\x80"};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        EXPECT(!utf8_is_valid(samples[i], strlen(samples[i])));
    EXPECT(utf8_is_valid("\xf0\x9f\x98\x80", 4));
}

TEST(code_points_are_read_in_order) {
    const char *text = "aé和😀\xe2\x82";
    const uint32_t expected[] = {'a', 0xe9, 0x548c, 0x1f600, 0xfffd, 0xfffd};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        EXPECT(utf8_next(&text) == expected[i]);
    EXPECT_STRING(text, "");
}

TEST(a_prefix_splits_no_character) {
    const char text[] = "aé😀b";
    const size_t expected[] = {0, 1, 1, 3, 3, 3, 3, 7, 8, 8};
    for (size_t limit = 0; limit < sizeof expected / sizeof *expected; limit++)
        EXPECT(utf8_prefix_length(text, strlen(text), limit) == expected[limit]);
}

TEST(markup_holds_only_what_xml_allows) {
    Text markup = {0};
    utf8_add_markup(&markup, "<é>\1\xff\xef\xbf\xbf\n");
    EXPECT_STRING(text_string(&markup), "&lt;é&gt;&#xfffd;&#xfffd;&#xfffd;\n");
    text_free(&markup);
}
