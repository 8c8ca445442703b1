// The table of deprecated names, with the replacement for each.
#include "tracer/host/compile/deprecations.h"

#include <string.h>

typedef enum {
    CALL,
    FIELD,    // of cudaDeviceProp
    OVERLOAD, // a call whose name remains, with other parameters
} DeprecationKind;

typedef struct {
    DeprecationKind kind;
    const char *name, *replacement;
    const char *token;  // when the name is a macro, what it becomes
    const char *symbol; // part of a symbol that the object has only if the old form was used
} Deprecation;

#define RENAMED(name, replacement)                                                                 \
    { CALL, "cudaThread" name, "cudaDevice" replacement, NULL, NULL }
#define ATTRIBUTE(name, replacement)                                                               \
    {                                                                                              \
        FIELD, name, "cudaDeviceGetAttribute(&value, cudaDevAttr" replacement ", device)", NULL,   \
            NULL                                                                                   \
    }

static const Deprecation deprecations[] = {
    {CALL, "__shfl", "__shfl_sync(mask, value, lane)", NULL, NULL},
    {CALL, "__shfl_up", "__shfl_up_sync(mask, value, delta)", NULL, NULL},
    {CALL, "__shfl_down", "__shfl_down_sync(mask, value, delta)", NULL, NULL},
    {CALL, "__shfl_xor", "__shfl_xor_sync(mask, value, bits)", NULL, NULL},
    {CALL, "__ballot", "__ballot_sync(mask, predicate)", "warpreel_ballot", NULL},
    {CALL, "__any", "__any_sync(mask, predicate)", "warpreel_any", NULL},
    {CALL, "__all", "__all_sync(mask, predicate)", "warpreel_all", NULL},
    RENAMED("Synchronize", "Synchronize"),
    RENAMED("Exit", "Reset"),
    RENAMED("SetLimit", "SetLimit"),
    RENAMED("GetLimit", "GetLimit"),
    RENAMED("SetCacheConfig", "SetCacheConfig"),
    RENAMED("GetCacheConfig", "GetCacheConfig"),
    ATTRIBUTE("clockRate", "ClockRate"),
    ATTRIBUTE("memoryClockRate", "MemoryClockRate"),
    ATTRIBUTE("computeMode", "ComputeMode"),
    ATTRIBUTE("kernelExecTimeoutEnabled", "KernelExecTimeout"),
    ATTRIBUTE("maxTexture1DLinear", "MaxTexture1DLinearWidth"),
    ATTRIBUTE("singleToDoublePrecisionPerfRatio", "SingleToDoublePrecisionPerfRatio"),
    {FIELD, "deviceOverlap", "asyncEngineCount > 0", NULL, NULL},
    {FIELD, "cooperativeMultiDeviceLaunch", "one cooperative launch for each device", NULL, NULL},
    {OVERLOAD, "cudaMemPrefetchAsync",
     "cudaMemPrefetchAsync(pointer, size, {cudaMemLocationTypeDevice, device}, 0, stream)", NULL,
     "cudaMemPrefetchAsyncPKvmi"},
    {OVERLOAD, "cudaMemAdvise",
     "cudaMemAdvise(pointer, size, advice, {cudaMemLocationTypeDevice, device})", NULL,
     "cudaMemAdvisePKvm16cudaMemoryAdvisei"},
};

static bool is_used_at(const Deprecation *deprecation, const SourceTokens *tokens, size_t index) {
    if (!tokens_match(tokens, index, deprecation->token ? deprecation->token : deprecation->name))
        return false;
    bool is_member = tokens_match(tokens, index - 1, ".") ||
                     (tokens_match(tokens, index - 1, ">") && tokens_match(tokens, index - 2, "-"));
    bool is_call = tokens_match(tokens, index + 1, "(");
    return deprecation->kind == FIELD ? is_member && !is_call : !is_member && is_call;
}

static bool mentions(const SourceTokens *tokens, const char *name) {
    for (size_t i = 0; i < tokens->count; i++)
        if (tokens_match(tokens, i, name))
            return true;
    return false;
}

static bool may_be_used(const Deprecation *deprecation, const SourceTokens *tokens,
                        const Text *object) {
    if (deprecation->kind == FIELD)
        return mentions(tokens, "cudaDeviceProp");
    return !deprecation->symbol || memmem(text_string(object), object->length, deprecation->symbol,
                                          strlen(deprecation->symbol));
}

static void add_note(const Deprecation *deprecation, const SourceToken *token, Text *notes) {
    text_print(notes, "%.*s:%u: %s%s%s is gone from CUDA 13; today's spelling is %s\n",
               token->file_length, token->file, token->line,
               deprecation->kind == FIELD ? "cudaDeviceProp." : "", deprecation->name,
               deprecation->kind == OVERLOAD ? " with a device number" : "",
               deprecation->replacement);
}

bool deprecations_may_apply(const SourceScan *scan) {
    for (size_t i = 0; i < COUNT_OF(deprecations); i++)
        if (source_may_use(scan, deprecations[i].name))
            return true;
    return false;
}

void deprecations_note_header(const char *path, const char *own_headers, const char *source,
                              Text *notes) {
    if (text_starts_with(path, own_headers) &&
        strcmp(path + strlen(own_headers), "/nvToolsExt.h") == 0)
        text_print(notes,
                   "%s: <nvToolsExt.h> is gone from CUDA 13; today's spelling is "
                   "<nvtx3/nvToolsExt.h>\n",
                   source);
}

void deprecations_note(const SourceTokens *tokens, const Text *object, Text *notes) {
    for (const Deprecation *deprecation = deprecations;
         deprecation < deprecations + COUNT_OF(deprecations); deprecation++) {
        size_t index = 0;
        while (index < tokens->count && !is_used_at(deprecation, tokens, index))
            index++;
        if (index < tokens->count && may_be_used(deprecation, tokens, object))
            add_note(deprecation, &tokens->items[index], notes);
    }
}
