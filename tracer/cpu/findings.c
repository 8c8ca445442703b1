// Keeps a launch's findings until it ends, and names threads and cells as the program does.
#include "tracer/cpu/finding_parts.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static Phrase position_words(Dim3 size, uint64_t index) {
    Phrase words;
    Dim3 position = position_in(size, index);
    if (size.z > 1)
        snprintf(words.text, sizeof words.text, "(%u, %u, %u)", position.x, position.y, position.z);
    else if (size.y > 1)
        snprintf(words.text, sizeof words.text, "(%u, %u)", position.x, position.y);
    else
        snprintf(words.text, sizeof words.text, "%u", position.x);
    return words;
}

Phrase thread_words(const LaunchState *run, ThreadSite site) {
    Phrase words;
    snprintf(words.text, sizeof words.text, "thread %.40s of block %.40s",
             position_words(run->launch->block, site.thread).text,
             position_words(run->launch->grid, site.block).text);
    return words;
}

const ReelArray *array_for(const LaunchState *run, Space space, uint64_t address, uint32_t pc) {
    return trace_array_near(run->trace, space, address, type_size(run->code[pc].type));
}

Phrase cell_words(const LaunchState *run, Space space, uint64_t address, uint32_t pc) {
    Phrase words = {"a local variable"};
    const ReelArray *array = array_for(run, space, address, pc);
    if (!array) {
        if (space != SPACE_LOCAL)
            snprintf(words.text, sizeof words.text, "address 0x%" PRIx64, address);
        return words;
    }
    int64_t offset = (int64_t)(address - array->origin), size = array->element_size;
    int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
    const Allocation *allocation = allocations_find(run->cpu->host.allocations, address);
    bool is_variable = space == SPACE_SHARED || (allocation && allocation->symbol);
    if (is_variable && index == 0 && array->size == array->element_size)
        snprintf(words.text, sizeof words.text, "%.100s", array->name);
    else if (array->columns && index >= 0)
        snprintf(words.text, sizeof words.text, "%.100s[%" PRId64 "][%" PRId64 "]", array->name,
                 index / array->columns, index % array->columns);
    else
        snprintf(words.text, sizeof words.text, "%.100s[%" PRId64 "]", array->name, index);
    return words;
}

const char *access_verb(const LaunchState *run, uint32_t pc) {
    Opcode opcode = run->code[pc].opcode;
    return opcode == OP_ST                         ? "writes"
           : opcode == OP_ATOM || opcode == OP_RED ? "atomically updates"
           : opcode == OP_CALL                     ? "passes a function"
                                                   : "reads";
}

uint64_t line_key(const LaunchState *run, uint32_t pc) {
    ReelLocation location = trace_location(run->trace, pc);
    return hash_word(location.source, location.line);
}

PendingFinding *finding_begin(Block *block, FindingKind kind, uint64_t cause) {
    LaunchState *run = block->run;
    run->is_unrepeatable = true;
    cause = hash_word(cause, kind);
    uint64_t *known = map_insert(&run->findings_by_cause, cause);
    if (*known) {
        run->findings.items[*known - 1].finding.count++;
        return NULL;
    }
    if ((*map_insert(&run->plan->causes, cause))++ == 0)
        trace_keep_block(block->trace);
    PendingFinding *pending = LIST_ADD(run->findings);
    pending->finding = (ReelFinding){kind, .launch = trace_launch_index(run->trace), .count = 1};
    *known = run->findings.count;
    return pending;
}

void finding_explain(PendingFinding *pending, char *message, const char *advice) {
    message[0] = (char)toupper((unsigned char)message[0]);
    pending->finding.message = message;
    pending->finding.advice = alloc_string(advice);
}

ReelPlace *finding_add_thread(const LaunchState *run, PendingFinding *pending, ThreadSite site,
                              char *label) {
    ReelPlace *place = LIST_ADD(pending->finding.places);
    *place = (ReelPlace){trace_location(run->trace, site.pc),
                         text_format("%s %s", thread_words(run, site).text, label), site.pc,
                         site.block, .thread = site.thread};
    free(label);
    return place;
}

void finding_add_access(const LaunchState *run, PendingFinding *pending, ThreadSite site,
                        Space space, uint64_t address) {
    Phrase cell = cell_words(run, space, address, site.pc);
    ReelPlace *place = finding_add_thread(
        run, pending, site, text_format("%s %s", access_verb(run, site.pc), cell.text));
    place->space = space;
    place->address = address;
    const ReelArray *array = array_for(run, space, address, site.pc);
    pending->array = array ? array->origin : 0;
}

void finding_add_host(const LaunchState *run, PendingFinding *pending, uint32_t call, char *label) {
    const HostLines *lines = &run->cpu->host.host_lines;
    ReelLocation location = call != REEL_NONE && lines->resolve
                                ? lines->resolve(lines->context, call)
                                : (ReelLocation){REEL_NONE, 0};
    if (location.source == REEL_NONE)
        free(label);
    else
        *LIST_ADD(pending->finding.places) = (ReelPlace){location, label, .site = REEL_NONE};
}

static bool is_race(const ReelFinding *finding) {
    return finding->kind == FINDING_SHARED_RACE || finding->kind == FINDING_GLOBAL_RACE;
}

static bool share_a_line(const ReelFinding *one, const ReelFinding *other) {
    for (size_t i = 0; i < one->places.count; i++) {
        for (size_t j = 0; j < other->places.count; j++) {
            ReelLocation first = one->places.items[i].location;
            ReelLocation second = other->places.items[j].location;
            if (first.source == second.source && first.line == second.line)
                return true;
        }
    }
    return false;
}

// What goes wrong within a block once its threads are out of step.
static bool is_disorder(const ReelFinding *finding) {
    const ReelPlace *places = finding->places.items;
    return is_race(finding)
               ? places[0].block == places[1].block
               : finding->kind == FINDING_UNINITIALIZED_READ && places[0].space == SPACE_SHARED;
}

// A missing barrier shows as several races on one array, and as reads of what is not yet written.
// A wrong mask shows again in the values that the shuffle gives.
static bool explains(const PendingFinding *cause, const PendingFinding *effect) {
    const ReelFinding *first = &cause->finding, *second = &effect->finding;
    if (first->kind == FINDING_BARRIER_DIVERGENCE && is_disorder(second))
        return true;
    if (cause == effect || !share_a_line(first, second))
        return false;
    if (first->kind == FINDING_BAD_WARP_MASK)
        return second->kind == first->kind && cause < effect;
    if (!is_race(first) || cause->array != effect->array)
        return false;
    if (second->kind == FINDING_UNINITIALIZED_READ)
        return first->severity == SEVERITY_ERROR;
    return is_race(second) &&
           (first->severity == second->severity ? cause < effect
                                                : first->severity == SEVERITY_ERROR);
}

void findings_deliver(LaunchState *run) {
    PendingFinding *all = run->findings.items;
    size_t count = run->findings.count;
    bool *follows = alloc_zeroed(count + 1, sizeof *follows);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count && !follows[i]; j++)
            follows[i] = explains(&all[j], &all[i]);
    for (size_t i = 0; i < count; i++) {
        if (follows[i])
            reel_finding_free(&all[i].finding);
        else
            reel_add_finding(recorder_reel(run->cpu->host.recorder), all[i].finding);
    }
    free(follows);
    free(all);
    map_free(&run->findings_by_cause);
}
