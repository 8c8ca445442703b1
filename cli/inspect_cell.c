// inspect --cell: a cell's trail, as text or JSON.
#include "cli/commands.h"
#include "cli/inspect.h"
#include "cli/retrace.h"
#include "tracer/inspect/trail_clues.h"
#include "tracer/inspect/trail_print.h"
#include "tracer/inspect/trail_words.h"

#include <stdlib.h>
#include <string.h>

// Parsers limit how deeply JSON may nest.
enum { JSON_DEPTH = 40 };

typedef struct {
    const Trail *trail;
    bool *has_sources; // by value: they are listed somewhere already
} TrailJson;

static void set_name(json_t *object, const char *key, Phrase name) {
    json_object_set_new(object, key, json_string(name.text));
}

static void set_number(json_t *object, const char *key, uint64_t number) {
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

static json_t *with_line(json_t *object, const Reel *reel, ReelLocation location) {
    bool is_known = location.source != REEL_NONE;
    json_object_set_new(object, "file",
                        is_known ? json_string(reel->sources.items[location.source].path)
                                 : json_null());
    json_object_set_new(object, "line", is_known ? json_integer(location.line) : json_null());
    return object;
}

static void set_thread(json_t *object, uint32_t launch, uint64_t block, uint32_t thread) {
    set_number(object, "launch", launch);
    set_number(object, "block", block);
    set_number(object, "thread", thread);
}

static json_t *store_json(const Reel *reel, const TrailStore *store) {
    json_t *reads = json_array();
    for (uint32_t i = 0; i < store->read_count; i++) {
        TrailIndexRead read = store->reads[i];
        json_t *object = json_pack(
            "{ss?}", "array",
            read.array ? trail_array_name(reel, read.array, read.location, false).text : NULL);
        json_array_append_new(reads, with_line(object, reel, read.location));
    }
    return with_line(json_pack("{so}", "index_from", reads), reel, store->location);
}

static json_t *passes_json(const Trail *trail) {
    json_t *passes = json_array();
    for (size_t i = 0; i < trail->passes.count; i++) {
        const TrailPass *pass = &trail->passes.items[i];
        json_t *stores = json_array(), *object = json_pack("{so}", "stores", stores);
        for (uint32_t j = 0; j < pass->store_count; j++)
            json_array_append_new(stores, store_json(trail->reel, &pass->stores[j]));
        set_number(object, "first_launch", pass->first_launch);
        set_number(object, "last_launch", pass->last_launch);
        set_number(object, "launches", pass->launch_count);
        json_array_append_new(passes, object);
    }
    return passes;
}

static json_t *miss_json(const Reel *reel, const TrailMiss *miss) {
    static const char *const KINDS[] = {[MISS_OUTSIDE_GRID] = "outside-grid",
                                        [MISS_UNRECORDED] = "unrecorded",
                                        [MISS_LEFT] = "left",
                                        [MISS_ELSEWHERE] = "wrote-elsewhere",
                                        [MISS_NO_STORE] = "no-store"};
    json_t *object = json_pack("{ss}", "reason", KINDS[miss->kind]);
    set_thread(object, miss->launch, miss->block, miss->thread);
    return with_line(object, reel, miss->location);
}

static json_t *writer_json(const Trail *trail, uint32_t index, Phrase name) {
    static const char *const CAUSES[] = {[CAUSE_THREAD] = "thread",
                                         [CAUSE_CALL] = "call",
                                         [CAUSE_HOST] = "host",
                                         [CAUSE_NOTHING] = "nothing",
                                         [CAUSE_UNKNOWN] = "unknown"};
    const TrailValue *value = &trail->values.items[index];
    json_t *object = json_pack("{ss? so sn sn sn}", "cell", NULL, "value",
                               value->has_bits && !value->is_undefined
                                   ? inspect_json_number(value->bits, value->cell.size, value->kind)
                                   : json_null(),
                               "launch", "block", "thread");
    set_name(object, "cell", name);
    if (value->cause == CAUSE_THREAD)
        set_thread(object, value->write.launch, value->write.block, value->write.thread);
    with_line(object, trail->reel, value->location);
    json_object_set_new(object, "written_by", json_string(CAUSES[value->cause]));
    if (value->cause == CAUSE_THREAD)
        set_name(object, "written_as",
                 trail_declared_name(trail->reel, value->write, value->location, true));
    if (trail_value_is_moved(value))
        json_object_set_new(object, "copied_at",
                            with_line(json_object(), trail->reel,
                                      trail->reel->operations.items[value->operation].host));
    if (index == 0 && trail->is_wrong)
        json_object_set_new(object, "expected",
                            inspect_json_number(trail->expected, value->cell.size, value->kind));
    const TrailMiss *miss = trail_miss(trail, index);
    if (miss && miss->kind == MISS_SCATTER) {
        json_t *scatter = store_json(trail->reel, &miss->store);
        set_number(scatter, "launch", miss->launch);
        json_object_set_new(object, "scatter", scatter);
    } else if (miss) {
        json_object_set_new(object, "nearest", miss_json(trail->reel, miss));
    }
    if (index == 0 && trail->passes.count > 0)
        json_object_set_new(object, "passed_by", passes_json(trail));
    return object;
}

static json_t *value_json(const TrailJson *out, uint32_t index, Phrase name, uint32_t depth);

static json_t *source_json(const TrailJson *out, const TrailSource *source, uint32_t depth) {
    static const char *const ROLES[] = {
        [SOURCE_VALUE] = "value", [SOURCE_TEST] = "test", [SOURCE_ADDRESS] = "index"};
    const Reel *reel = out->trail->reel;
    json_t *object =
        value_json(out, source->value,
                   trail_declared_name(reel, source->cell, source->location, false), depth);
    json_object_set_new(object, "role", json_string(ROLES[source->role]));
    json_object_set_new(object, "read_at", with_line(json_object(), reel, source->location));
    if (source->role == SOURCE_TEST)
        json_object_set_new(object, "tested_at", with_line(json_object(), reel, source->test));
    return object;
}

// A value's sources are listed once, where it is nearest to the cell.
static json_t *value_json(const TrailJson *out, uint32_t index, Phrase name, uint32_t depth) {
    const Trail *trail = out->trail;
    const TrailValue *value = &trail->values.items[index];
    json_t *object = writer_json(trail, index, name), *sources = json_array(),
           *tests = json_array();
    bool is_repeat = out->has_sources[index] || depth > value->depth;
    bool lists = value->is_followed && !is_repeat && depth < JSON_DEPTH;
    out->has_sources[index] |= lists;
    for (uint32_t i = 0; lists && i < value->source_count; i++)
        json_array_append_new(
            sources, source_json(out, &trail->sources.items[value->first_source + i], depth + 1));
    for (uint32_t i = 0; lists && i < value->test_count; i++)
        json_array_append_new(tests, with_line(json_object(), trail->reel,
                                               trail->tests.items[value->first_test + i]));
    json_object_set_new(object, "sources", sources);
    json_object_set_new(object, "tests", tests);
    if (value->cause == CAUSE_THREAD && (!lists || value->has_more_sources))
        json_object_set_new(object, is_repeat && value->is_followed ? "repeated" : "incomplete",
                            json_true());
    return object;
}

static json_t *with_clues(json_t *object, Trail *trail) {
    TrailClues clues = trail_find_clues(trail);
    json_t *list = json_array();
    for (size_t i = 0; i < clues.count; i++)
        json_array_append_new(list, with_line(json_pack("{ss}", "message", clues.items[i].message),
                                              trail->reel, clues.items[i].location));
    json_object_set_new(object, "clues", list);
    trail_clues_free(&clues);
    return object;
}

// The cell in its usual form, unless the user chose another name for its array.
static Phrase name_as_asked(const Trail *trail, const char *asked) {
    const TrailValue *root = trail->values.items;
    const ReelArray *array = trail_array(trail->reel, root->cell);
    size_t length = strcspn(asked, "[");
    if (!array || !asked[length])
        return trail_cell_name(trail->reel, root->cell, root->location, true);
    Phrase whole = trail_cell_name(trail->reel, root->cell, (ReelLocation){REEL_NONE, 0}, true);
    return strncmp(array->name, asked, length) == 0 && array->name[length] == '\0'
               ? whole
               : phrase("%s", asked);
}

int inspect_cell(InspectRequest *request) {
    TraceSource *source = &request->source;
    Error error;
    if (request->launch != REEL_NONE)
        strings_print(&source->run, "--record-launch=%u", request->launch);
    Trail *trail =
        trace_source_open(source, &error)
            ? retrace_cell(source, (CellQuestion){request->cell, request->launch, request->block},
                           &error)
            : NULL;
    if (!trail)
        return command_fail("%s", error.message);
    Phrase name = name_as_asked(trail, request->cell);
    if (request->json) {
        TrailJson out = {trail, alloc_zeroed(trail->values.count, sizeof(bool))};
        Phrase asked = strchr(request->cell, '[') ? phrase("%s", request->cell) : name;
        inspect_print_json(with_clues(value_json(&out, 0, asked, 0), trail));
        putchar('\n');
        free(out.has_sources);
    } else {
        Printer printer = printer_begin(stdout, source->reel);
        trail_print(&printer, trail, name.text, request->all);
    }
    fflush(stdout);
    bool is_answered = trail->values.items->cause != CAUSE_UNKNOWN;
    if (*error.message)
        command_fail("%s", error.message);
    trail_free(trail);
    return is_answered ? STATUS_OK : STATUS_UNABLE;
}
