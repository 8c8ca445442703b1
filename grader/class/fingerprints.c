#include "grader/class/fingerprints.h"

#include "tracer/base/phrase.h"
#include "tracer/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// These can be added or removed with no change of meaning.
static const char IGNORED[] = " { } \\ const constexpr static inline volatile __restrict__ "
                              "__forceinline__ ";
static const char TYPES[] = " auto bool char short int long signed unsigned float double size_t "
                            "uint int32_t uint32_t int64_t uint64_t ";
static const char INDEXES[] = " threadIdx blockIdx blockDim gridDim ";
static const char KEYWORDS[] = " if else for while do switch case break continue return void "
                               "struct template sizeof dim3 warpSize __global__ __device__ "
                               "__shared__ __constant__ ";
static const char *const API_PREFIXES[] = {
    "__sync",    "__shfl",     "__ballot",   "__popc",  "__threadfence", "atomicAdd", "atomicM",
    "atomicCAS", "atomicExch", "cudaMalloc", "cudaMem", "cudaFree",      "cudaStream"};

typedef struct {
    uint64_t hash;
    bool is_name; // one that the author chose
} Spelling;

static bool is_listed(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *found = list; (found = strstr(found + 1, word));)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

static bool is_name_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80;
}

static bool is_chosen_name(const char *word) {
    for (size_t i = 0; i < COUNT_OF(API_PREFIXES); i++)
        if (text_starts_with(word, API_PREFIXES[i]))
            return false;
    return is_name_letter(*word) && !isdigit((unsigned char)*word) && !is_listed(KEYWORDS, word) &&
           !is_listed(INDEXES, word);
}

// Returns `cursor` itself unless white space, a comment, an #include or a #pragma starts there.
static const char *after_blank(const char *cursor) {
    if (text_starts_with(cursor, "/*")) {
        const char *end = strstr(cursor + 2, "*/");
        return end ? end + 2 : cursor + strlen(cursor);
    }
    const char *directive = *cursor == '#' ? cursor + 1 + strspn(cursor + 1, " \t") : "";
    if (text_starts_with(cursor, "//") || text_starts_with(directive, "include") ||
        text_starts_with(directive, "pragma"))
        return cursor + strcspn(cursor, "\n");
    if (text_starts_with(cursor, "\u00a0")) // from a web page
        return cursor + strlen("\u00a0");
    return cursor + ((unsigned char)*cursor <= ' ');
}

static const char *after_token(const char *start) {
    const char *cursor = start + 1;
    if (*start == '"' || *start == '\'') {
        while (*cursor && *cursor != *start && *cursor != '\n')
            cursor += cursor[0] == '\\' && cursor[1] ? 2 : 1;
        return cursor + (*cursor == *start);
    }
    while (is_name_letter(*start) &&
           (is_name_letter(*cursor) || (isdigit((unsigned char)*start) && *cursor == '\'')))
        cursor++;
    return cursor;
}

// All strings are alike, and so are all arithmetic types. A number loses its suffix.
static Spelling spell(const char *word) {
    if (isdigit((unsigned char)*word))
        return (Spelling){hash_word('0', strtoull(word, NULL, 0)), false};
    if (is_listed(TYPES, word))
        return (Spelling){hash_bytes(0, "int", strlen("int")), false};
    return (Spelling){hash_bytes(0, word, *word == '"' ? 1 : strlen(word)), is_chosen_name(word)};
}

// A name stands for the place of its first use in the run, so a + b matches x + y, but not x + x.
static uint64_t hash_run(const Spelling *run) {
    uint64_t hash = 0;
    for (size_t i = 0; i < GRAM_TOKENS; i++) {
        size_t first = 0;
        while (run[first].hash != run[i].hash)
            first++;
        hash = hash_word(hash, run[i].is_name ? first + 1 : run[i].hash);
    }
    return hash;
}

void fingerprints_add(CodeTokens *tokens, const char *text, uint32_t line, Map *numbers) {
    LIST(Spelling) spellings = {0};
    size_t first = tokens->count;
    bool follows_type = false;
    for (const char *cursor = text, *end; *cursor;) {
        if ((end = after_blank(cursor)) == cursor) {
            end = after_token(cursor);
            Phrase word = phrase("%.*s", (int)(end - cursor), cursor);
            bool is_type = is_listed(TYPES, word.text);
            if (!is_listed(IGNORED, word.text) && !(is_type && follows_type)) {
                *LIST_ADD(spellings) = spell(word.text);
                LIST_ADD(*tokens)->line = line;
                follows_type = is_type;
            }
        }
        while (cursor < end)
            line += *cursor++ == '\n';
    }
    for (size_t i = 0; i + GRAM_TOKENS <= spellings.count; i++) {
        uint64_t *number = map_insert(numbers, hash_run(&spellings.items[i]));
        *number = *number ? *number : numbers->count;
        tokens->items[first + i].fingerprint = (uint32_t)*number;
    }
    free(spellings.items);
}

void fingerprints_put(const CodeTokens *tokens, bool *set, bool value) {
    for (size_t i = 0; i < tokens->count; i++)
        set[tokens->items[i].fingerprint] = value;
    set[NO_FINGERPRINT] = false;
}

size_t fingerprints_discount(CodeTokens *tokens, const bool *set) {
    size_t left = 0;
    for (size_t i = 0, end = 0; i < tokens->count; i++) {
        CodeToken *token = &tokens->items[i];
        end = set[token->fingerprint] ? i + GRAM_TOKENS : end;
        token->is_discounted |= i < end;
        left += !token->is_discounted;
    }
    return left;
}

size_t fingerprints_match(const CodeTokens *tokens, const bool *set, bool *lines) {
    size_t count = 0;
    for (size_t i = 0, end = 0; i < tokens->count; i++) {
        const CodeToken *token = &tokens->items[i];
        end = set[token->fingerprint] ? i + GRAM_TOKENS : end;
        bool matches = i < end && !token->is_discounted;
        count += matches;
        if (lines && matches)
            lines[token->line] = true;
    }
    return count;
}
