#include "cli/screening.h"

#include "tracer/base/file.h"
#include "tracer/host/compile/compile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

Screening screening_new(void) {
    return (Screening){.showing = viewer_showing(NULL, NULL)};
}

static bool take_tracing(Options *options, Screening *screening) {
    static const char *const PASSED_ON[] = {"--compiler", "--engine", "--devices", "--timeout"};
    char *flag = NULL, **rest = NULL;
    const char *value = NULL;
    int count = 0;
    if (options_rest(options, &rest, &count)) {
        for (int i = -1; i < count; i++)
            words_add(&screening->arguments, rest[i]);
        return true;
    }
    for (size_t i = 0; !flag && i < COUNT_OF(PASSED_ON); i++)
        if (options_value(options, PASSED_ON[i], &value))
            flag = text_format("%s=%s", PASSED_ON[i], value);
    if (!flag && options_flag(options, "--no-checks"))
        flag = alloc_string("--no-checks");
    if (!flag)
        options->next += (int)compile_take_flag(options->words + options->next,
                                                (size_t)(options->count - options->next), &flag);
    if (flag)
        *LIST_ADD(screening->run) = flag;
    return flag != NULL;
}

void screening_take(Screening *screening, Options *options) {
    if (showing_take(&screening->showing, options) || take_tracing(options, screening))
        return;
    if (screening->side_count < 2 &&
        options_operand(options, &screening->sides[screening->side_count].path))
        screening->side_count++;
    else
        options_reject(options);
}

void screening_check(const Screening *screening, Options *options) {
    bool traces = false;
    for (uint32_t side = 0; side < screening->side_count; side++)
        traces |= footage_is_program(screening->sides[side].path);
    if (screening->side_count == 0)
        options_fail(options, "which reel? Name one, or a .cu file");
    else if (!traces && screening->run.count + screening->arguments.count > 0)
        options_fail(options, "'%s' is for tracing a .cu file, and a reel is traced already",
                     screening->run.count ? screening->run.items[0] : "--");
}

// The block and the launch that are to be shown are also to be recorded.
static void write_run(const Screening *screening, Words *run) {
    words_append(run, &screening->run);
    if (screening->showing.launch != UNCHOSEN)
        words_print(run, "--record-launch=%" PRIu64, screening->showing.launch);
    if (screening->showing.block != UNCHOSEN)
        words_print(run, "--record-block=%" PRIu64, screening->showing.block);
}

bool screening_open(Screening *screening, Error *error) {
    Footage *sides = screening->sides;
    bool same_name = screening->side_count == 2 &&
                     strcmp(file_base_name(sides[0].path), file_base_name(sides[1].path)) == 0;
    for (uint32_t side = 0; side < screening->side_count; side++) {
        write_run(screening, &sides[side].run);
        words_append(&sides[side].arguments, &screening->arguments);
        if (!footage_open(&sides[side], error))
            return false;
        screening->showing.reels[side] = sides[side].reel;
        screening->showing.titles[side] =
            same_name ? sides[side].path : file_base_name(sides[side].path);
    }
    return true;
}

void screening_free(Screening *screening) {
    for (uint32_t side = 0; side < screening->side_count; side++)
        footage_close(&screening->sides[side]);
    words_free(&screening->run);
    words_free(&screening->arguments);
}
