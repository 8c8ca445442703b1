#include "grader/submission/nickname.h"

#include "tracer/base/alloc.h"
#include "tracer/base/bounds.h"
#include "tracer/base/utf8.h"

#include <string.h>

// Controls, which a terminal obeys, and what is invisible or turns the direction of text.
static const struct {
    uint32_t first, last;
} UNSHOWN[] = {{0, ' '},         {0x7f, 0xa0},     {0xad, 0xad},     {0x61c, 0x61c},
               {0x2000, 0x200b}, {0x200e, 0x200f}, {0x2028, 0x202f}, {0x205f, 0x206f},
               {0x3000, 0x3000}, {0x3164, 0x3164}, {0xfeff, 0xfeff}};

static bool is_shown(uint32_t character) {
    for (size_t i = 0; i < COUNT_OF(UNSHOWN); i++)
        if (character >= UNSHOWN[i].first && character <= UNSHOWN[i].last)
            return false;
    return true;
}

static Phrase read_name(const char *cursor) {
    Phrase name = {""};
    bool has_gap = false;
    for (size_t count = 0; *cursor && *cursor != '\n';) {
        const char *start = cursor;
        if (!is_shown(utf8_next(&cursor))) {
            has_gap = count > 0;
            continue;
        }
        count += 1U + has_gap;
        if (count > LIMIT_NICKNAME_CHARACTERS)
            break;
        name = phrase("%s%s%.*s", name.text, has_gap ? " " : "", (int)(cursor - start), start);
        has_gap = false;
    }
    return name;
}

// Returns NULL unless the text is `word`, in any case, after any spaces.
static const char *after_word(const char *text, const char *word) {
    if (!text)
        return NULL;
    text += strspn(text, " \t");
    return strncasecmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

Phrase nickname_find(const char *source) {
    Phrase name = {""};
    for (const char *line = source; line && !*name.text;
         line = strchr(line, '\n'), line += line != NULL) {
        const char *rest = after_word(after_word(after_word(line, "//"), "nickname"), ":");
        if (rest)
            name = read_name(rest);
    }
    return name;
}
