// Finds a student's source among their files. Each trait in turn filters the candidates, unless it
// would leave none.
#include "grader/submission/source_choice.h"

#include "grader/lab/faults.h"
#include "grader/submission/notebook.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"
#include "tracer/base/map.h"
#include "tracer/base/phrase.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES_LISTED = 8 };

typedef enum {
    IS_PREFERRED = 1,
    HAS_FUNCTIONS = 2,
    IS_EDITED = 4,
    IS_CUDA = 8,
    IS_WELL_NAMED = 16,
    IS_PREFERRED_PATH = 32,
    IS_NO_CELL = 64, // of a notebook
} SourceTrait;

typedef struct {
    const char *name;
    uint64_t digest;
    unsigned traits;
} SourceCandidate;

typedef LIST(SourceCandidate) SourceCandidates;

// What identifies a file as an answer to this lab.
typedef struct {
    const Lab *lab;
    const StringList *preferred;
    char *starter, *driver;
    StringList functions; // that the driver calls and the starter has
} LabSignature;

// Takes over `text`, and returns it without the blank space around it, which a notebook's cell
// adds.
static char *trim(char *text) {
    const char *start = text + strspn(text, " \t\n"), *end = start + strlen(start);
    while (end > start && strchr(" \t\n", end[-1]))
        end--;
    char *trimmed = alloc_substring(start, (size_t)(end - start));
    free(text);
    return trimmed;
}

// Trimmed. Empty if it cannot be read.
static char *read_source(const char *folder, const char *name) {
    Text bytes = {0};
    Error ignored;
    if (!folder_read(folder, name, LIMIT_SUBMISSION_BYTES, &bytes, &ignored))
        text_free(&bytes);
    char *text = encoding_to_utf8(text_string(&bytes), bytes.length);
    text_free(&bytes);
    return trim(text);
}

// In a personal lab, the file is compared with the starter of the name in it.
static bool is_starter(const LabSignature *signature, const char *text) {
    char *owner = lab_is_personal(signature->lab) ? owner_of_source(text) : NULL;
    FaultyProgram program = {0};
    Error ignored; // grading does not need the stored starters
    char *personal = owner && faults_load(signature->lab, &program, &ignored)
                         ? trim(faults_make_starter(&program, owner))
                         : NULL;
    bool is_same = strcmp(text, personal ? personal : signature->starter) == 0;
    free(personal);
    faults_free(&program);
    free(owner);
    return is_same;
}

static bool has_call(const char *text, const char *function) {
    for (const char *cursor = text; (cursor = strstr(cursor, function)); cursor++) {
        const char *after = cursor + strlen(function);
        if ((cursor == text || !strchr(NAME_LETTERS, cursor[-1])) &&
            after[strspn(after, " \t\n")] == '(')
            return true;
    }
    return false;
}

static void find_functions(LabSignature *signature) {
    for (const char *cursor = signature->driver; *(cursor += strcspn(cursor, NAME_LETTERS));) {
        char *word = alloc_substring(cursor, strspn(cursor, NAME_LETTERS));
        cursor += strlen(word);
        bool is_called = *cursor == '(' || text_starts_with(cursor, "<<<");
        if (is_called && strcmp(word, "sizeof") != 0 && has_call(signature->starter, word))
            *LIST_ADD(signature->functions) = word;
        else
            free(word);
    }
}

static bool matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}

static bool is_well_named(const Lab *lab, const char *base) {
    char *pattern = text_format("%s.cu", lab->name);
    for (char *cursor = pattern; (cursor = strpbrk(cursor, "-_")); cursor++)
        *cursor = '?';
    bool is_named = matches(pattern, base) || matches(LAB_STARTER, base);
    free(pattern);
    return is_named;
}

static unsigned traits_of(const LabSignature *signature, const char *name, const char *text) {
    const char *base = file_base_name(name);
    bool has_functions = signature->functions.count > 0;
    for (size_t i = 0; i < signature->functions.count; i++)
        has_functions &= has_call(text, signature->functions.items[i]);
    bool is_preferred =
        strings_contain(signature->preferred, name) || strings_contain(signature->preferred, base);
    return (strings_contain(signature->preferred, name) ? IS_PREFERRED_PATH : 0U) |
           (is_preferred ? IS_PREFERRED : 0U) | (has_functions ? HAS_FUNCTIONS : 0U) |
           (is_starter(signature, text) ? 0U : IS_EDITED) | (matches("*.cu", base) ? IS_CUDA : 0U) |
           (matches("*-cell-[0-9]*.cu", base) ? 0U : IS_NO_CELL) |
           (is_well_named(signature->lab, base) ? IS_WELL_NAMED : 0U);
}

// A file that is not a .cu must have a kernel or an #include, so that a report is not chosen.
static bool may_be_source(const char *name, const char *text, unsigned traits) {
    static const char *const RENAMED[] = {"*.c", "*.cc", "*.cpp", "*.cxx", "*.cuda", "*.txt"};
    const char *base = file_base_name(name);
    bool is_renamed = !strchr(base, '.');
    for (size_t i = 0; i < COUNT_OF(RENAMED); i++)
        is_renamed |= matches(RENAMED[i], base);
    bool has_code = strstr(text, "__global__") || strstr(text, "#include");
    return traits & (IS_PREFERRED | IS_CUDA) || (is_renamed && has_code && traits & HAS_FUNCTIONS);
}

static void consider(const LabSignature *signature, const char *folder, const char *name,
                     SourceCandidates *candidates) {
    char *text = read_source(folder, name);
    SourceCandidate candidate = {name, hash_bytes(0, text, strlen(text)),
                                 traits_of(signature, name, text)};
    if (may_be_source(name, text, candidate.traits) && strcmp(text, signature->driver) != 0)
        *LIST_ADD(*candidates) = candidate;
    free(text);
}

static void filter_by_trait(SourceCandidates *candidates, SourceTrait trait) {
    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->items[i].traits & trait)
            candidates->items[kept++] = candidates->items[i];
    candidates->count = kept ? kept : candidates->count;
}

static StringList names_of(const SourceCandidates *candidates) {
    StringList names = {0};
    for (size_t i = 0; i < candidates->count; i++)
        strings_add(&names, candidates->items[i].name);
    return names;
}

static bool are_identical(const SourceCandidates *candidates) {
    for (size_t i = 1; i < candidates->count; i++)
        if (candidates->items[i].digest != candidates->items[0].digest)
            return false;
    return true;
}

static char *with_names(const char *opening, const StringList *names) {
    Text text = {0};
    text_print(&text, "%s", opening);
    for (size_t i = 0; i < names->count && i <= MAX_FILES_LISTED; i++)
        text_print(&text, "%s%.200s", i ? ", " : " ",
                   i < MAX_FILES_LISTED ? names->items[i] : "and more");
    text_print(&text, ".");
    return text_take(&text);
}

static char *explain_absence(const StringList *files) {
    if (files->count == 0)
        return alloc_string("No file was handed in.");
    bool has_notebook = false;
    for (size_t i = 0; i < files->count; i++)
        has_notebook |= notebook_is_named(files->items[i]);
    char *listed = with_names("No CUDA source was handed in, only", files);
    char *note = text_format(
        "%s%s", listed,
        has_notebook
            ? " In a notebook, start the lab's cell with %%warpreel grade, or %%writefile NAME.cu."
            : "");
    free(listed);
    return note;
}

static SourceChoice decide(SourceCandidates *candidates, const StringList *files) {
    if (candidates->count == 0)
        return (SourceChoice){.note = explain_absence(files)};
    static const SourceTrait BY_PRIORITY[] = {IS_PREFERRED_PATH, IS_PREFERRED, HAS_FUNCTIONS,
                                              IS_EDITED, IS_CUDA};
    for (size_t i = 0; i < COUNT_OF(BY_PRIORITY); i++)
        filter_by_trait(candidates, BY_PRIORITY[i]);
    SourceChoice choice = {.tied = names_of(candidates)};
    bool is_by_name = !are_identical(candidates);
    filter_by_trait(candidates, IS_NO_CELL);
    filter_by_trait(candidates, IS_WELL_NAMED);
    if (!are_identical(candidates)) {
        choice.note = with_names(
            "Several files could be the one to grade, so hand in only one of them:", &choice.tied);
        return choice;
    }
    const SourceCandidate *chosen = candidates->items;
    choice.file = alloc_string(chosen->name);
    Phrase opening =
        phrase("%.100s was graded because of its name. The candidates were:", chosen->name);
    if (is_by_name)
        choice.note = with_names(opening.text, &choice.tied);
    else if (!(chosen->traits & IS_CUDA))
        choice.note = text_format("%s was graded, although it is not a .cu file.", chosen->name);
    else if (!(chosen->traits & IS_EDITED))
        choice.note = text_format("%s is the starter, unchanged.", chosen->name);
    strings_free(&choice.tied);
    return choice;
}

SourceChoice source_choice_make(const Lab *lab, const char *folder, const StringList *preferred) {
    LabSignature signature = {lab, preferred, read_source(lab->folder, LAB_STARTER),
                              .driver = read_source(lab->folder, LAB_DRIVER)};
    find_functions(&signature);
    StringList files = folder_files(folder);
    SourceCandidates candidates = {0};
    for (size_t i = 0; i < files.count; i++)
        consider(&signature, folder, files.items[i], &candidates);
    SourceChoice choice = decide(&candidates, &files);
    free(candidates.items);
    strings_free(&files);
    strings_free(&signature.functions);
    free(signature.starter);
    free(signature.driver);
    return choice;
}

void source_choice_free(SourceChoice *choice) {
    free(choice->file);
    free(choice->note);
    strings_free(&choice->tied);
}
