#include "tracer/host/compile/restrict_parameters.h"

static bool follows_restrict(const SourceTokens *tokens, size_t name) {
    size_t before = name - 1 - tokens_match(tokens, name - 1, "const");
    return tokens_match(tokens, before, "__restrict__") ||
           tokens_match(tokens, before, "__restrict");
}

// Returns the token of that parameter, or 0 unless the "(" at `open` starts a function definition
// that has it.
static size_t find_parameter(const SourceTokens *tokens, size_t open, const char *parameter) {
    size_t found = 0, next = open + 1;
    for (int depth = 1; depth > 0 && next < tokens->count; next++) {
        depth += tokens_match(tokens, next, "(") - tokens_match(tokens, next, ")");
        if (!found && tokens_match(tokens, next, parameter))
            found = next;
    }
    return tokens_match(tokens, next, "{") ? found : 0;
}

bool parameter_is_restrict(const SourceTokens *tokens, const char *kernel, const char *parameter) {
    bool is_restrict = false;
    for (size_t i = 0; i < tokens->count; i++) {
        if (!tokens_match(tokens, i, kernel) || !tokens_match(tokens, i + 1, "("))
            continue;
        size_t name = find_parameter(tokens, i + 1, parameter);
        if (name && !follows_restrict(tokens, name))
            return false;
        is_restrict |= name != 0;
    }
    return is_restrict;
}
