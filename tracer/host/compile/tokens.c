// Splitting preprocessed C++ into tokens, following the line markers.
#include "tracer/host/compile/tokens.h"

#include "tracer/base/text.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *cursor, *own_headers;
    SourceToken position;
    bool in_user_file;
} TokenReader;

static const char *after_literal(const char *cursor) {
    char quote = *cursor++;
    while (*cursor && *cursor != quote && *cursor != '\n')
        cursor += cursor[0] == '\\' && cursor[1] ? 2 : 1;
    return cursor + (*cursor == quote);
}

// marker: '#' line '"' file '"' flag*, where flag 3 marks a system header.
// gcc also sets that flag around a system macro's expansion, so only a change of file counts.
static void read_marker(TokenReader *reader) {
    char *rest = NULL;
    unsigned line = (unsigned)strtoul(reader->cursor + 1, &rest, 10);
    if (rest == reader->cursor + 1 || !text_starts_with(rest, " \""))
        return;
    const char *file = rest + 2, *flags = after_literal(rest + 1);
    int length = flags > file ? (int)(flags - file) - 1 : 0;
    if (length != reader->position.file_length ||
        strncmp(file, reader->position.file, (size_t)length) != 0)
        reader->in_user_file = !memchr(flags, '3', strcspn(flags, "\n")) && *file != '<' &&
                               !text_starts_with(file, reader->own_headers);
    reader->position = (SourceToken){.file = file, .file_length = length, .line = line - 1};
}

static bool is_name_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80;
}

static const char *after_token(const char *cursor) {
    if (*cursor == '"' || *cursor == '\'')
        return after_literal(cursor);
    if (!is_name_letter(*cursor))
        return cursor + 1;
    bool is_number = isdigit((unsigned char)*cursor);
    while (is_name_letter(*cursor) || (is_number && *cursor == '\''))
        cursor++;
    return cursor;
}

static void read_line(TokenReader *reader, SourceTokens *tokens) {
    for (const char *cursor = reader->cursor;
         cursor += strspn(cursor, " \t\r"), *cursor && *cursor != '\n';) {
        SourceToken *token = LIST_ADD(*tokens);
        *token = reader->position;
        token->start = cursor;
        cursor = after_token(cursor);
        token->length = (int)(cursor - token->start);
    }
}

SourceTokens tokens_read(const char *preprocessed, const char *own_headers) {
    SourceTokens tokens = {0};
    TokenReader reader = {.cursor = preprocessed, .own_headers = own_headers, .position.file = ""};
    while (*reader.cursor) {
        if (*reader.cursor == '#')
            read_marker(&reader);
        else if (reader.in_user_file)
            read_line(&reader, &tokens);
        reader.cursor += strcspn(reader.cursor, "\n");
        reader.cursor += *reader.cursor == '\n';
        reader.position.line++;
    }
    return tokens;
}

bool tokens_match(const SourceTokens *tokens, size_t index, const char *spelling) {
    if (index >= tokens->count)
        return false;
    const SourceToken *token = &tokens->items[index];
    return token->start[0] == spelling[0] && (size_t)token->length == strlen(spelling) &&
           text_starts_with(token->start, spelling);
}

bool tokens_have_attribute(const SourceTokens *tokens, size_t first, size_t end, const char *name) {
    assert(first <= end && end <= tokens->count);
    for (size_t i = first; i < end; i++)
        if (tokens_match(tokens, i, "__attribute__") && tokens_match(tokens, i + 3, name))
            return true;
    return false;
}

static bool is_boundary(const SourceTokens *tokens, size_t index) {
    return index >= tokens->count || strchr(";{}", tokens->items[index].start[0]);
}

bool tokens_extern_declaration(const SourceTokens *tokens, size_t index, size_t *first,
                               size_t *end) {
    if (!tokens_match(tokens, index, "extern"))
        return false;
    for (*first = index; !is_boundary(tokens, *first - 1);)
        --*first;
    for (*end = index; !is_boundary(tokens, *end);)
        ++*end;
    return tokens_match(tokens, *end, ";");
}
