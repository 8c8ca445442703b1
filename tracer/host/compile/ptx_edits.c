#include "tracer/host/compile/ptx_edits.h"

#include "tracer/base/alloc.h"
#include "tracer/base/map.h"
#include "tracer/base/phrase.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SEQUENCE_BYTES = 256 };

static bool is_debug_label(const char *line) {
    line += strspn(line, "$");
    if (*line++ != 'L')
        return false;
    line += strspn(line, "_");
    return text_starts_with(line, "tmp") || text_starts_with(line, "func_");
}

// The number that follows a directive, such as that of a file.
static uint64_t first_operand(const char *directive) {
    return strtoull(directive + strcspn(directive, " \t"), NULL, 10);
}

// Older releases drop the "& 63" of a 64-bit rotate, and write it as two shifts, which give 0 for a
// count over 64.
static int mask_rotate_count(const char *code, Text *ptx) {
    char direction = 0, half = 0, value[32], count[32];
    int length = 0;
    sscanf(code,
           ".reg .u32 %%amt2; sh%c.b64 %%%chs, %31[^,], %31[^;]; sub.u32 %%amt2, 64, %*[^;];%n",
           &direction, &half, value, count, &length);
    if (length)
        text_print(ptx,
                   "\t.reg .u32 %%amt2;\n"
                   "\tand.b32 \t%%amt2, %s, 63;\n"
                   "\tsh%c.b64 \t%%%chs, %s, %%amt2;\n"
                   "\tsub.u32 \t%%amt2, 64, %%amt2;\n",
                   count, direction, half, value);
    return length;
}

// clang takes a signed `x >> 60 & 255` for a bit field, and so loses the copies of the sign. An
// unsigned shift never gives a field that runs past the top, because its mask is dropped first.
static int keep_shifted_sign(const char *code, Text *ptx) {
    char result[32], value[32], first[3], bits[3];
    int length = 0;
    sscanf(code, "bfe.u64 %31[^,], %31[^,], %2[0-9], %2[0-9];%n", result, value, first, bits,
           &length);
    if (!length || strtoul(first, NULL, 10) + strtoul(bits, NULL, 10) <= 64)
        return 0;
    text_print(ptx, "\tshr.s64 \t%s, %s, %s;\n\tbfe.u64 \t%s, %s, 0, %s;\n", result, value, first,
               result, result, bits);
    return length;
}

// `correct` writes the right code, and returns how much of `code` that replaces; or it returns 0.
static const struct {
    const char *start;
    int (*correct)(const char *code, Text *ptx);
} corrections[] = {
    {".reg .u32 %amt2;", mask_rotate_count},
    {"bfe.u64", keep_shifted_sign},
};

static int correct(const char *code, Text *ptx) {
    int length = 0;
    for (size_t i = 0; i < COUNT_OF(corrections) && !length; i++) {
        if (!text_starts_with(code, corrections[i].start))
            continue;
        char *sequence = alloc_substring(code, strnlen(code, MAX_SEQUENCE_BYTES));
        length = corrections[i].correct(sequence, ptx);
        free(sequence);
    }
    return length;
}

static void edit(const char *debug_ptx, bool keeps_debug_data, Text *ptx) {
    Map files = {0};
    for (const char *cursor = debug_ptx; (cursor = strstr(cursor, "\t.loc\t")); cursor++)
        map_insert(&files, first_operand(cursor + 1));
    bool in_section = false, in_users_asm = false;
    for (const char *line = debug_ptx, *end; *line; line = end + (*end == '\n')) {
        end = line + strcspn(line, "\n");
        const char *word = line + strspn(line, " \t");
        bool is_unused = text_starts_with(word, ".file") && !map_find(&files, first_operand(word));
        in_users_asm = in_users_asm ? !text_starts_with(word, "// end inline asm")
                                    : text_starts_with(word, "// begin inline asm");
        int replaced = in_users_asm ? 0 : correct(word, ptx);
        if (replaced)
            end = word + replaced;
        else if (keeps_debug_data)
            text_add(ptx, line, (size_t)(end - line) + (*end == '\n'));
        else if (in_section || text_starts_with(word, ".section"))
            in_section = !memchr(line, '}', strcspn(line, "/\n"));
        else if (text_starts_with(word, ".target"))
            text_print(ptx, "%.*s\n", (int)strcspn(line, ",\n"), line);
        else if (!is_unused && !is_debug_label(line) && !text_starts_with(word, "//DEBUG_"))
            text_print(ptx, "%.*s\n", (int)(end - line), line);
    }
    map_free(&files);
}

void ptx_edit(const char *debug_ptx, Text *ptx) {
    edit(debug_ptx, false, ptx);
}

void ptx_correct(const char *debug_ptx, Text *ptx) {
    edit(debug_ptx, true, ptx);
}

static void overwrite(char *place, const char *word) {
    while (*word)
        *place++ = *word++;
}

void ptx_allow_matrix_code(Text *ptx, unsigned architecture) {
    static const char *const NEWER[] = {"cp.async.", "mbarrier.", "matrix.sync", "\tmma.sync"};
    bool has_newer = false;
    for (size_t i = 0; i < COUNT_OF(NEWER); i++)
        has_newer |= strstr(text_string(ptx), NEWER[i]) != NULL;
    char *version = has_newer ? strstr(ptx->bytes, ".version 7.") : NULL;
    char *target = has_newer ? strstr(ptx->bytes, ".target sm_86") : NULL;
    if (version)
        overwrite(version + strlen(".version "), "8.0");
    if (target && architecture >= 89)
        overwrite(target + strlen(".target sm_"), architecture < 90 ? "89" : "90");
}

// Parameters are not memory that a check or a count looks at.
static bool is_access(const char *word) {
    return (text_starts_with(word, "ld.") || text_starts_with(word, "st.")) &&
           !text_starts_with(word + strlen("ld."), "param");
}

bool ptx_has_access_without_line(const char *ptx) {
    bool has_line = true;
    for (const char *line = ptx; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\n");
        if (text_starts_with(line, ".loc\t"))
            has_line = first_operand(line + strlen(".loc\t")) > 0;
        else if (!has_line && is_access(line))
            return true;
    }
    return false;
}

// A function has one declaration, such as `.local .align 4 .b8 __local_depot0[64];`.
LocalBytes ptx_local_bytes(const char *ptx) {
    enum { FITS_IN_REGISTERS = 768 }; // three quarters of the 255 that a thread can have
    LocalBytes total = {0};
    for (const char *cursor = ptx; (cursor = strstr(cursor, "\t.local ")); cursor++) {
        const char *size = cursor + strcspn(cursor, "[\n");
        uint64_t bytes = *size == '[' ? strtoull(size + 1, NULL, 10) : 0;
        if (bytes <= FITS_IN_REGISTERS)
            total.small += bytes;
        else
            total.large += bytes;
    }
    return total;
}

bool ptx_may_have_lost_sign(const char *ptx) {
    for (const char *cursor = ptx; (cursor = strstr(cursor, "\tbfe.u")); cursor++) {
        char *line = alloc_substring(cursor, strcspn(cursor, "\n")), width[3], first[3], bits[3];
        bool ends_at_top =
            sscanf(line, " bfe.u%2[0-9] %*[^,], %*[^,], %2[0-9], %2[0-9];", width, first, bits) ==
                3 &&
            strtoul(first, NULL, 10) + strtoul(bits, NULL, 10) == strtoul(width, NULL, 10);
        free(line);
        if (ends_at_top)
            return true;
    }
    return false;
}
