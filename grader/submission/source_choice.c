// Finds a student's source among their files. Each test in turn narrows the candidates, unless it
// would leave none.
#include "grader/submission/source_choice.h"

#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"
#include "tracer/base/map.h"
#include "tracer/base/phrase.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 8 };

typedef enum {
    IS_PREFERRED = 1,
    HAS_FUNCTIONS = 2,
    IS_EDITED = 4,
    IS_CUDA = 8,
    IS_WELL_NAMED = 16,
} Merit;

typedef struct {
    const char *name;
    uint64_t digest;
    unsigned merits;
} Candidate;

typedef LIST(Candidate) Candidates;

// What to know the lab's own files by.
typedef struct {
    const Lab *lab;
    const Words *preferred;
    char *starter, *driver;
    Words functions; // that the driver calls and the starter has
} Clues;

// Empty if it cannot be read.
static char *read_source(const char *folder, const char *name) {
    Text bytes = {0};
    Error ignored;
    if (!folder_read(folder, name, LIMIT_SUBMISSION_BYTES, &bytes, &ignored))
        text_free(&bytes);
    char *text = encoding_to_utf8(text_string(&bytes), bytes.length);
    text_free(&bytes);
    return text;
}

static bool has_call(const char *text, const char *function) {
    for (const char *at = text; (at = strstr(at, function)); at++) {
        const char *after = at + strlen(function);
        if ((at == text || !strchr(NAME_LETTERS, at[-1])) && after[strspn(after, " \t\n")] == '(')
            return true;
    }
    return false;
}

static void find_functions(Clues *clues) {
    for (const char *at = clues->driver; *(at += strcspn(at, NAME_LETTERS));) {
        char *word = alloc_substring(at, strspn(at, NAME_LETTERS));
        at += strlen(word);
        bool is_called = *at == '(' || text_starts_with(at, "<<<");
        if (is_called && strcmp(word, "sizeof") != 0 && has_call(clues->starter, word))
            *LIST_ADD(clues->functions) = word;
        else
            free(word);
    }
}

static bool fits(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

static bool is_well_named(const Lab *lab, const char *base) {
    char *pattern = text_format("%s.cu", lab->name);
    for (char *at = pattern; (at = strpbrk(at, "-_")); at++)
        *at = '?';
    bool is_named = fits(pattern, base) || fits(LAB_STARTER, base);
    free(pattern);
    return is_named;
}

static unsigned merits_of(const Clues *clues, const char *name, const char *text) {
    const char *base = file_base_name(name);
    bool has_functions = clues->functions.count > 0;
    for (size_t i = 0; i < clues->functions.count; i++)
        has_functions &= has_call(text, clues->functions.items[i]);
    bool is_preferred = words_have(clues->preferred, name) || words_have(clues->preferred, base);
    return (is_preferred ? IS_PREFERRED : 0U) | (has_functions ? HAS_FUNCTIONS : 0U) |
           (strcmp(text, clues->starter) != 0 ? IS_EDITED : 0U) |
           (fits("*.cu", base) ? IS_CUDA : 0U) |
           (is_well_named(clues->lab, base) ? IS_WELL_NAMED : 0U);
}

// Under another ending, only a file with a kernel or an #include counts: not a report about it.
static bool may_be_source(const char *name, const char *text, unsigned merits) {
    static const char *const RENAMED[] = {"*.c", "*.cc", "*.cpp", "*.cxx", "*.cuda", "*.txt"};
    const char *base = file_base_name(name);
    bool is_renamed = !strchr(base, '.');
    for (size_t i = 0; i < COUNT_OF(RENAMED); i++)
        is_renamed |= fits(RENAMED[i], base);
    bool has_code = strstr(text, "__global__") || strstr(text, "#include");
    return merits & (IS_PREFERRED | IS_CUDA) || (is_renamed && has_code && merits & HAS_FUNCTIONS);
}

static void consider(const Clues *clues, const char *folder, const char *name,
                     Candidates *candidates) {
    char *text = read_source(folder, name);
    Candidate candidate = {name, hash_bytes(0, text, strlen(text)), merits_of(clues, name, text)};
    if (may_be_source(name, text, candidate.merits) && strcmp(text, clues->driver) != 0)
        *LIST_ADD(*candidates) = candidate;
    free(text);
}

static void narrow(Candidates *candidates, Merit merit) {
    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->items[i].merits & merit)
            candidates->items[kept++] = candidates->items[i];
    candidates->count = kept ? kept : candidates->count;
}

static Words names_of(const Candidates *candidates) {
    Words names = {0};
    for (size_t i = 0; i < candidates->count; i++)
        words_add(&names, candidates->items[i].name);
    return names;
}

static bool are_alike(const Candidates *candidates) {
    for (size_t i = 1; i < candidates->count; i++)
        if (candidates->items[i].digest != candidates->items[0].digest)
            return false;
    return true;
}

static char *with_names(const char *opening, const Words *names) {
    Text text = {0};
    text_print(&text, "%s", opening);
    for (size_t i = 0; i < names->count && i <= MOST_NAMED; i++)
        text_print(&text, "%s%.200s", i ? ", " : " ",
                   i < MOST_NAMED ? names->items[i] : "and more");
    text_print(&text, ".");
    return text_take(&text);
}

static Choice decide(Candidates *candidates, const Words *files) {
    if (candidates->count == 0)
        return (Choice){.remark = files->count
                                      ? with_names("No CUDA source was handed in, only", files)
                                      : alloc_string("No file was handed in.")};
    for (Merit merit = IS_PREFERRED; merit <= IS_CUDA; merit *= 2)
        narrow(candidates, merit);
    Choice choice = {.rivals = names_of(candidates)};
    bool is_by_name = !are_alike(candidates);
    narrow(candidates, IS_WELL_NAMED);
    if (!are_alike(candidates)) {
        choice.remark = with_names("Several files could be the one to grade:", &choice.rivals);
        return choice;
    }
    const Candidate *chosen = candidates->items;
    choice.file = alloc_string(chosen->name);
    Phrase opening = phrase("%.100s was graded, for its name, out of", chosen->name);
    if (is_by_name)
        choice.remark = with_names(opening.text, &choice.rivals);
    else if (!(chosen->merits & IS_CUDA))
        choice.remark = text_format("%s was graded, though it is no .cu file.", chosen->name);
    else if (!(chosen->merits & IS_EDITED))
        choice.remark = text_format("%s is the starter, unchanged.", chosen->name);
    words_free(&choice.rivals);
    return choice;
}

Choice choose_source(const Lab *lab, const char *folder, const Words *preferred) {
    Clues clues = {lab, preferred, read_source(lab->folder, LAB_STARTER),
                   .driver = read_source(lab->folder, LAB_DRIVER)};
    find_functions(&clues);
    Words files = folder_files(folder);
    Candidates candidates = {0};
    for (size_t i = 0; i < files.count; i++)
        consider(&clues, folder, files.items[i], &candidates);
    Choice choice = decide(&candidates, &files);
    free(candidates.items);
    words_free(&files);
    words_free(&clues.functions);
    free(clues.starter);
    free(clues.driver);
    return choice;
}

void choice_free(Choice *choice) {
    free(choice->file);
    free(choice->remark);
    words_free(&choice->rivals);
}
