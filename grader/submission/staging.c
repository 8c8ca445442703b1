#include "grader/submission/staging.h"

#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 100 };

typedef struct {
    const char *folder; // to write in
    char *home;         // the real path of the folder that the student's file is in
    Words headers;      // already copied
    Text undefinitions; // of the student's macros
} Stage;

char *staging_name(const char *path) {
    const char *base = file_base_name(path);
    size_t length = strlen(base) - (text_ends_with(base, ".cu") ? strlen(".cu") : 0);
    char *name = text_format("%.*s.cu", (int)(length < LONGEST_NAME ? length : LONGEST_NAME), base);
    for (char *at = name; *(at += strspn(at, NAME_LETTERS "-. ()+"));)
        *at = '_';
    if (strcmp(name, LAB_DRIVER) != 0 && strcmp(name, STAGED_WHOLE) != 0 && !strchr("-. ", *name))
        return name;
    char *other = text_format("my%s", name);
    free(name);
    return other;
}

// What follows the directive on this line, or NULL if the line holds no such directive.
static const char *after_directive(const char *line, const char *directive) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (!text_starts_with(line, directive))
        return NULL;
    line += strlen(directive);
    return line + strspn(line, " \t");
}

static bool copy_source(const char *from, const char *folder, const char *name, char **text,
                        Error *error) {
    Text bytes = {0};
    bool is_read = file_read(from, LIMIT_SUBMISSION_BYTES, &bytes, error);
    *text = encoding_to_utf8(text_string(&bytes), bytes.length);
    text_free(&bytes);
    return is_read && folder_write(folder, name, *text, strlen(*text), error);
}

static void follow(Stage *stage, const char *includer, const char *text);

char *staging_find_included(const char *home, const char *includer, const char *line) {
    const char *quoted = after_directive(line, "include");
    if (!quoted || *quoted++ != '"')
        return NULL;
    char *wanted = text_format("%s/%.*s%.*s", home, (int)(file_base_name(includer) - includer),
                               includer, (int)strcspn(quoted, "\"\n"), quoted);
    char *real = realpath(wanted, NULL);
    bool is_theirs = real && path_is_file(real) && path_is_within(real, home);
    char *name = is_theirs ? alloc_string(real + strlen(home) + (strcmp(home, "/") != 0)) : NULL;
    free(real);
    free(wanted);
    return name;
}

// Only a header at or below the student's file is theirs: a .cu beside it may be a classmate's.
// One that cannot be taken is left for the compiler to miss.
static void take_header(Stage *stage, const char *name) {
    if (!lab_is_header(name) || words_have(&stage->headers, name) ||
        stage->headers.count >= LIMIT_SUBMISSION_HEADERS)
        return;
    words_add(&stage->headers, name);
    char *path = text_format("%s/%s", stage->home, name), *text = NULL;
    Error ignored;
    if (copy_source(path, stage->folder, name, &text, &ignored))
        follow(stage, name, text);
    free(text);
    free(path);
}

static void follow(Stage *stage, const char *includer, const char *text) {
    for (const char *line = text; line; line = strchr(line, '\n'), line += line != NULL) {
        char *included = staging_find_included(stage->home, includer, line);
        const char *macro = after_directive(line, "define");
        if (included)
            take_header(stage, included);
        free(included);
        int length = macro && !strchr("0123456789", *macro) ? (int)strspn(macro, NAME_LETTERS) : 0;
        if (length > 0)
            text_print(&stage->undefinitions, "#undef %.*s\n", length, macro);
    }
}

static bool copy_given(const char *from, const char *name, const char *folder, Error *error) {
    char *path = text_format("%s/%s", from, name), *text = NULL;
    bool is_copied = copy_source(path, folder, name, &text, error);
    free(text);
    free(path);
    return is_copied;
}

static bool copy_given_headers(const char *from, const char *folder, Error *error) {
    Words names = folder_list(from);
    bool is_copied = true;
    for (size_t i = 0; is_copied && i < names.count; i++)
        is_copied =
            !lab_is_header(names.items[i]) || copy_given(from, names.items[i], folder, error);
    words_free(&names);
    return is_copied;
}

static bool copy_lab(const Lab *lab, const char *folder, Error *error) {
    char *primitives = text_format("%s/primitives", folder);
    bool is_copied = copy_given(lab->folder, LAB_DRIVER, folder, error) &&
                     copy_given_headers(lab->folder, folder, error) &&
                     (!lab->primitives || copy_given_headers(lab->primitives, primitives, error));
    free(primitives);
    return is_copied;
}

// The lab's own headers are not the student's, so that the driver keeps their macros.
static void list_given_headers(const Lab *lab, Words *headers) {
    Words names = folder_list(lab->folder);
    for (size_t i = 0; i < names.count; i++)
        if (lab_is_header(names.items[i]))
            words_add(headers, names.items[i]);
    words_free(&names);
}

static bool write_whole(const Stage *stage, const char *name, Error *error) {
    char *whole = text_format("#include <warpreel_lab.h>\n"
                              "#define main warpreel_leftover_main\n"
                              "#include \"%s\"\n"
                              "#undef main\n"
                              "%s"
                              "#include \"" LAB_DRIVER "\"\n"
                              "int main() {\n"
                              "    warpreel_lab_begin();\n"
                              "    lab_run();\n"
                              "    warpreel_lab_end();\n"
                              "}\n",
                              name, text_string(&stage->undefinitions));
    bool is_written = folder_write(stage->folder, STAGED_WHOLE, whole, strlen(whole), error);
    free(whole);
    return is_written;
}

bool staging_write(const Lab *lab, const char *folder, const char *path, const char *name,
                   const char *text, Error *error) {
    char *beside = text_format("%.*s.", (int)(file_base_name(path) - path), path);
    Stage stage = {folder, .home = realpath(beside, NULL)};
    list_given_headers(lab, &stage.headers);
    if (stage.home)
        follow(&stage, name, text);
    bool is_written = folder_write(folder, name, text, strlen(text), error) &&
                      copy_lab(lab, folder, error) && write_whole(&stage, name, error);
    text_free(&stage.undefinitions);
    words_free(&stage.headers);
    free(stage.home);
    free(beside);
    return is_written;
}
