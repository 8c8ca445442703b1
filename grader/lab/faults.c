#include "grader/lab/faults.h"

#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"
#include "tracer/base/map.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The stored copy is this with its NUL, a hash of the text, and the scrambled text.
static const char SIGNATURE[] = "warpreel starters 1";

// An #if, #ifdef or #ifndef that has not ended yet.
typedef struct {
    bool is_fault;
    bool is_kept; // the lines of its current branch
    size_t line;
} Conditional;

typedef struct {
    const StringList *chosen;
    StringList *found; // gets every fault's name; or NULL
    LIST(Conditional) open;
    size_t line;
    Text out;
} Preprocessor;

// "ifdef" for the line "#ifdef X // why", and `*rest` is then "X // why". Empty for other lines.
static Phrase directive_of(const char *line, const char **rest) {
    line += strspn(line, " \t");
    *rest = "";
    if (*line != '#')
        return phrase("%s", "");
    line += 1 + strspn(line + 1, " \t");
    size_t length = strspn(line, NAME_LETTERS);
    *rest = line + length + strspn(line + length, " \t");
    return phrase("%.*s", (int)length, line);
}

// The next `prefix` that begins a word of `text`, at or after `from`; or NULL.
static const char *find_word(const char *text, const char *from, const char *prefix) {
    while ((from = strstr(from, prefix)) && from > text && strchr(NAME_LETTERS, from[-1]))
        from++;
    return from;
}

static bool open_fault(Preprocessor *state, const char *macro, bool is_negated, Error *error) {
    const char *start = macro + strlen(FAULT_PREFIX);
    Phrase name = phrase("%.*s", (int)strspn(start, NAME_LETTERS), start);
    size_t group = strcspn(name.text, "_");
    if (group == 0 || group + 1 >= strlen(name.text))
        return error_set(error, "call the fault " FAULT_PREFIX "GROUP_NAME. A starter gets one "
                                "fault of each group");
    if (state->found && !strings_contain(state->found, name.text))
        strings_add(state->found, name.text);
    *LIST_ADD(state->open) =
        (Conditional){true, strings_contain(state->chosen, name.text) != is_negated, state->line};
    return true;
}

static bool take_line(Preprocessor *state, const char *line, Error *error) {
    const char *rest = NULL;
    Phrase word = directive_of(line, &rest);
    bool is_negated = strcmp(word.text, "ifndef") == 0;
    if ((is_negated || strcmp(word.text, "ifdef") == 0) && text_starts_with(rest, FAULT_PREFIX))
        return open_fault(state, rest, is_negated, error);
    size_t depth = state->open.count;
    bool is_in_fault = depth > 0 && state->open.items[depth - 1].is_fault;
    bool ends = strcmp(word.text, "endif") == 0;
    if (ends && depth == 0)
        return error_set(error, "this #endif has no #ifdef");
    if (is_in_fault && text_starts_with(word.text, "elif"))
        return error_set(error, "a fault takes no #elif. Put an #ifdef inside its #else");
    if (ends)
        state->open.count--;
    if (is_in_fault && (ends || strcmp(word.text, "else") == 0)) {
        state->open.items[depth - 1].is_kept = !state->open.items[depth - 1].is_kept;
        return true;
    }
    if (find_word(line, line, FAULT_PREFIX))
        return error_set(error, "a starter would show this line. Name a fault only straight after "
                                "#ifdef or #ifndef");
    if (text_starts_with(word.text, "if"))
        *LIST_ADD(state->open) = (Conditional){false, true, state->line};
    bool is_kept = true;
    for (size_t i = 0; i < state->open.count; i++)
        is_kept &= state->open.items[i].is_kept;
    if (is_kept)
        text_print(&state->out, "%s\n", line);
    return true;
}

// Resolves the faults' conditionals, and leaves all others. On an error, `line` says where.
static bool preprocess(Preprocessor *state, const char *text, Error *error) {
    bool is_good = true;
    while (is_good && *text) {
        char *line = alloc_substring(text, strcspn(text, "\n"));
        text += strlen(line);
        text += *text == '\n';
        state->line++;
        is_good = take_line(state, line, error);
        free(line);
    }
    if (is_good && state->open.count) {
        state->line = state->open.items[state->open.count - 1].line;
        is_good = error_set(error, "this has no #endif");
    }
    free(state->open.items);
    return is_good;
}

// The start of the digits in the next "NAME = LOWEST" at or after `from`, or NULL.
static const char *find_number(const char *text, const char *from, const NumberRange *range) {
    Phrase wanted = phrase("%s = %" PRId64, range->name, range->low);
    for (; (from = find_word(text, from, wanted.text)); from++)
        if (!isdigit((unsigned char)from[strlen(wanted.text)]))
            return from + strlen(range->name) + strlen(" = ");
    return NULL;
}

static void replace_number(Text *text, const NumberRange *range, int64_t value) {
    char *old = text_take(text);
    const char *rest = old;
    for (const char *digits; (digits = find_number(old, rest, range));
         rest = digits + strspn(digits, "0123456789"))
        text_print(text, "%.*s%" PRId64, (int)(digits - rest), rest, value);
    text_print(text, "%s", rest);
    free(old);
}

static bool parse(FaultyProgram *program, const char *path, Error *error) {
    Preprocessor state = {&(StringList){0}, .found = &program->faults};
    bool is_good = preprocess(&state, program->text, error) ||
                   error_set(error, "%s:%zu: %s", path, state.line, error->message);
    if (is_good && program->faults.count == 0)
        is_good = error_set(error, "%s has no #ifdef " FAULT_PREFIX "GROUP_NAME", path);
    if (is_good && strstr(program->text, OWNER_LINE))
        is_good = error_set(error, "%s has \"" OWNER_LINE "\", which only a starter may", path);
    const char *right = text_string(&state.out);
    for (size_t i = 0; is_good && i < program->lab->personal.count; i++) {
        const NumberRange *range = &program->lab->personal.items[i];
        is_good = find_number(right, right, range) ||
                  error_set(error, "%s must have `%s = %" PRId64 "`, the lowest of its range", path,
                            range->name, range->low);
    }
    text_free(&state.out);
    return is_good;
}

bool faults_read(const Lab *lab, const char *path, FaultyProgram *program, Error *error) {
    *program = (FaultyProgram){.lab = lab};
    Text bytes = {0};
    if (file_read(path, LIMIT_SUBMISSION_BYTES, &bytes, error))
        program->text = encoding_to_utf8(text_string(&bytes), bytes.length);
    text_free(&bytes);
    return program->text && parse(program, path, error);
}

// Doing it twice restores the bytes. It keeps the faults out of plain sight, and is no encryption.
static void scramble(char *bytes, size_t size, uint64_t key) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)((unsigned char)bytes[i] ^ (unsigned char)hash_word(key, i));
}

// Returns NULL if the bytes are not a whole stored copy.
static char *unscramble(Text *bytes) {
    uint64_t hash = 0;
    const size_t start = sizeof SIGNATURE + sizeof hash;
    if (bytes->length < start || strcmp(bytes->bytes, SIGNATURE) != 0)
        return NULL;
    memcpy(&hash, bytes->bytes + sizeof SIGNATURE, sizeof hash);
    char *text = bytes->bytes + start;
    scramble(text, bytes->length - start, hash);
    return hash_bytes(0, text, bytes->length - start) == hash ? alloc_string(text) : NULL;
}

bool faults_load(const Lab *lab, FaultyProgram *program, Error *error) {
    *program = (FaultyProgram){.lab = lab};
    char *path = text_format("%s/" LAB_STARTERS, lab->folder);
    Text bytes = {0};
    if (file_read(path, LIMIT_SOURCE_BYTES, &bytes, error) && !(program->text = unscramble(&bytes)))
        error_set(error, "%s is damaged, or from a later release", path);
    bool is_loaded = program->text && parse(program, path, error);
    if (!is_loaded)
        error_set(error, "%s. The lab's author writes it with `check-lab --update`",
                  error->message);
    text_free(&bytes);
    free(path);
    return is_loaded;
}

void faults_free(FaultyProgram *program) {
    free(program->text);
    strings_free(&program->faults);
}

bool faults_store(const FaultyProgram *program, Error *error) {
    size_t size = strlen(program->text);
    uint64_t hash = hash_bytes(0, program->text, size);
    Text bytes = {0};
    text_add(&bytes, SIGNATURE, sizeof SIGNATURE);
    text_add(&bytes, &hash, sizeof hash);
    text_add(&bytes, program->text, size);
    scramble(bytes.bytes + bytes.length - size, size, hash);
    char *starter = faults_make_starter(program, NULL);
    const char *folder = program->lab->folder;
    bool is_stored = folder_write(folder, LAB_STARTER, starter, strlen(starter), error) &&
                     folder_write(folder, LAB_STARTERS, bytes.bytes, bytes.length, error);
    free(starter);
    text_free(&bytes);
    return is_stored;
}

bool faults_are_stored(const FaultyProgram *program) {
    FaultyProgram stored;
    Error ignored;
    bool is_same =
        faults_load(program->lab, &stored, &ignored) && strcmp(stored.text, program->text) == 0;
    faults_free(&stored);
    return is_same;
}

char *faults_apply(const FaultyProgram *program, const StringList *faults, const char *owner) {
    Preprocessor state = {.chosen = faults};
    if (owner)
        text_print(&state.out,
                   OWNER_LINE " %s\n// Keep that line as it is. It tells the grader which "
                              "program is yours.\n\n",
                   owner);
    else
        text_print(&state.out, "// This starter is for practice. `warpreel starter` makes the one "
                               "to hand in.\n\n");
    Error ignored; // the text has been parsed
    preprocess(&state, program->text, &ignored);
    const Lab *lab = program->lab;
    for (size_t i = 0; i < lab->personal.count; i++)
        replace_number(&state.out, &lab->personal.items[i],
                       owner_number(owner, &lab->personal.items[i]));
    return text_take(&state.out);
}

char *faults_make_starter(const FaultyProgram *program, const char *owner) {
    const StringList *faults = &program->faults;
    StringList chosen = {0};
    for (size_t i = 0; i < faults->count; i++) {
        const char *fault = faults->items[i];
        Phrase group = phrase("%.*s_", (int)strcspn(fault, "_"), fault);
        size_t count = 0, place = 0;
        for (size_t j = 0; j < faults->count; j++) {
            place = j == i ? count : place;
            count += text_starts_with(faults->items[j], group.text);
        }
        if (owner_choice(owner, group.text, count) == place)
            strings_add(&chosen, fault);
    }
    char *starter = faults_apply(program, &chosen, owner);
    strings_free(&chosen);
    return starter;
}
