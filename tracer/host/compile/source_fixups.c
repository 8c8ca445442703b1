#include "tracer/host/compile/source_fixups.h"

#include "tracer/base/alloc.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\r\n"

// The last of three marks from `first`, with only blanks between them; or NULL.
static char *third_chevron(char *first) {
    char *at = first;
    for (int more = 0; at && more < 2; more++) {
        at += 1 + strspn(at + 1, BLANKS);
        at = *at == *first ? at : NULL;
    }
    return at;
}

// Line ends stay in their order, after the marks.
static void join(char *first, char *last) {
    char chevron = *first, *blank = last;
    for (const char *at = last; at > first; at--)
        if (*at != chevron)
            *blank-- = *at;
    memset(first, chevron, 3);
}

// As in `operator<< <int>`.
static bool names_operator(const char *source, const char *at) {
    static const char word[] = "operator";
    while (at > source && isspace((unsigned char)at[-1]))
        at--;
    return (size_t)(at - source) >= strlen(word) &&
           strncmp(at - strlen(word), word, strlen(word)) == 0;
}

// The chevrons that end a launch are the first in its statement that arguments follow.
static char *find_closing(char *at) {
    for (; *(at += strcspn(at, ">;")) == '>'; at++) {
        const char *last = third_chevron(at);
        if (last && last[1 + strspn(last + 1, BLANKS)] == '(')
            return at;
    }
    return NULL;
}

static void join_chevrons(char *source) {
    for (char *at = source; (at = strchr(at, '<')); at++) {
        char *last = names_operator(source, at) ? NULL : third_chevron(at);
        char *closing = last ? find_closing(last) : NULL;
        if (closing) {
            join(at, last);
            join(closing, third_chevron(closing));
            at = closing;
        }
    }
}

static bool names_register(const char *at) {
    static const char *const names[] = {"%tid.",           "%ntid.",
                                        "%ctaid.",         "%nctaid.",
                                        "%laneid",         "%lanemask_",
                                        "%warpid",         "%nwarpid",
                                        "%smid",           "%nsmid",
                                        "%gridid",         "%clock",
                                        "%globaltimer",    "%dynamic_smem_size",
                                        "%total_smem_size"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_starts_with(at, names[i]))
            return true;
    return false;
}

bool source_fixups_apply(const char *source, Text *fixed) {
    bool in_string = false;
    for (const char *at = source; *at; at++) {
        in_string = *at == '"' ? !in_string : in_string && *at != '\n';
        if (in_string && names_register(at) && at[-1] != '%')
            text_add(fixed, "%", 1);
        text_add(fixed, at, 1);
    }
    if (fixed->length)
        join_chevrons(fixed->bytes);
    return strcmp(text_string(fixed), source) != 0;
}
