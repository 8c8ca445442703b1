// Lines come from addr2line, which follows inlining. It runs only when a line is needed, and then
// looks up every new address at once.
#include "tracer/device/tracee/call_sites.h"

#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/folder.h"
#include "tracer/base/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ADDRESSES_AT_ONCE = 4096, FIXED_ARGUMENTS = 5 };

typedef LIST(uint32_t) CodeAddresses;

uint32_t call_sites_add(CallSites *sites, const WireBacktrace *backtrace) {
    uint64_t hash =
        hash_bytes(0, backtrace->addresses, backtrace->count * sizeof backtrace->addresses[0]);
    const uint64_t *known = map_find(&sites->site_by_hash, hash);
    if (known)
        return (uint32_t)*known - 1;
    if (sites->sites.count >= LIMIT_CALL_SITES)
        return REEL_NONE;
    LIST_ADD(sites->sites)->backtrace = *backtrace;
    *map_insert(&sites->site_by_hash, hash) = sites->sites.count;
    return (uint32_t)sites->sites.count - 1;
}

// Parses "path:21", perhaps with more after it. An address keeps its innermost line in user code.
static void add_line(CallSites *sites, uint64_t address, char *text) {
    uint64_t *index = map_find(&sites->line_by_address, address);
    char *colon = strrchr(text, ':');
    uint32_t line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (!index || line == 0)
        return;
    *colon = '\0';
    uint64_t *chain = map_insert(&sites->chain_by_address, address);
    *chain = hash_bytes(hash_word(*chain, line), text, strlen(text));
    // nvcc's launch stubs are in a file that it writes for itself.
    if (!*index && !path_is_library(text) && !text_ends_with(text, ".stub.c")) {
        *LIST_ADD(sites->lines) = (HostLine){alloc_string(text), line};
        *index = sites->lines.count;
    }
}

// addr2line prints each address, and then its lines from the innermost outwards.
static void parse_output(CallSites *sites, char *output) {
    uint64_t address = 0;
    char *rest = NULL;
    for (char *text = strtok_r(output, "\n", &rest); text; text = strtok_r(NULL, "\n", &rest)) {
        if (text_starts_with(text, "0x") && !strchr(text, ':')) {
            address = strtoull(text, NULL, 16);
            map_insert(&sites->line_by_address, address);
        } else {
            add_line(sites, address, text);
        }
    }
}

// A grading runs one executable for every case, and starting addr2line costs more than a small
// case does. So its output is saved for the later runs. Returns NULL if there is nowhere to.
static char *saved_output_path(const CallSites *sites) {
    if (!sites->executable || !sites->tools || !sites->tools->saved_output)
        return NULL;
    return text_format("%s/lines-%016" PRIx64, sites->tools->saved_output,
                       hash_bytes(0, sites->executable, strlen(sites->executable)));
}

static void save_output(const CallSites *sites, const Text *output) {
    char *path = saved_output_path(sites);
    Text all = {0};
    Error ignored; // a later run asks again
    if (path && (!path_is_file(path) || file_read(path, LIMIT_SOURCE_BYTES, &all, &ignored))) {
        text_add(&all, output->bytes, output->length);
        file_write(path, all.bytes, all.length, &ignored);
    }
    text_free(&all);
    free(path);
}

static void load_saved_output(CallSites *sites) {
    char *path = saved_output_path(sites);
    Text output = {0};
    Error ignored;
    if (path && file_read(path, LIMIT_SOURCE_BYTES, &output, &ignored) && output.length > 0)
        parse_output(sites, output.bytes);
    text_free(&output);
    free(path);
}

static void run_addr2line(CallSites *sites, const uint32_t *addresses, size_t count) {
    const char **arguments = alloc_zeroed(FIXED_ARGUMENTS + count + 1, sizeof *arguments);
    const char *fixed[FIXED_ARGUMENTS] = {"addr2line", "-a", "-i", "-e", sites->executable};
    memcpy((void *)arguments, (const void *)fixed, sizeof fixed);
    for (size_t i = 0; i < count; i++)
        arguments[FIXED_ARGUMENTS + i] = text_format("%x", addresses[i]);
    ProcessResult result;
    Error error;
    bool ran = sites->tools ? confine_run_command(sites->tools, arguments, &result, &error)
                            : process_run(arguments, &result, &error);
    if (ran && result.status == 0 && result.output.length > 0)
        save_output(sites, &result.output);
    if (!ran)
        reel_note(sites->reel, "Host lines are unknown: %s. It comes with binutils.",
                  error.message);
    else if (result.output.length > 0)
        parse_output(sites, result.output.bytes);
    process_result_free(&result);
    for (size_t i = 0; i < count; i++)
        free((void *)arguments[FIXED_ARGUMENTS + i]);
    free((void *)arguments);
}

static void look_up_new_sites(CallSites *sites) {
    if (sites->looked_up == 0)
        load_saved_output(sites);
    CodeAddresses unseen = {0};
    for (; sites->looked_up < sites->sites.count; sites->looked_up++) {
        const WireBacktrace *backtrace = &sites->sites.items[sites->looked_up].backtrace;
        for (uint32_t i = 0; i < backtrace->count; i++) {
            if (!map_find(&sites->line_by_address, backtrace->addresses[i])) {
                map_insert(&sites->line_by_address, backtrace->addresses[i]);
                *LIST_ADD(unseen) = backtrace->addresses[i];
            }
        }
    }
    for (size_t done = 0; sites->executable && done < unseen.count; done += ADDRESSES_AT_ONCE) {
        size_t left = unseen.count - done;
        run_addr2line(sites, unseen.items + done,
                      left < ADDRESSES_AT_ONCE ? left : ADDRESSES_AT_ONCE);
    }
    free(unseen.items);
}

static ReelLocation innermost_line(CallSites *sites, const WireBacktrace *backtrace) {
    for (uint32_t i = 0; i < backtrace->count; i++) {
        const uint64_t *index = map_find(&sites->line_by_address, backtrace->addresses[i]);
        if (index && *index) {
            const HostLine *found = &sites->lines.items[*index - 1];
            return (ReelLocation){reel_source(sites->reel, found->path), found->line};
        }
    }
    return (ReelLocation){REEL_NONE, 0};
}

ReelLocation call_sites_locate(CallSites *sites, uint32_t site) {
    if (site >= sites->sites.count)
        return (ReelLocation){REEL_NONE, 0};
    if (site >= sites->looked_up)
        look_up_new_sites(sites);
    CallSite *found = &sites->sites.items[site];
    if (!found->is_located)
        found->location = innermost_line(sites, &found->backtrace);
    found->is_located = true;
    return found->location;
}

uint64_t call_sites_hash_lines(CallSites *sites, uint32_t site) {
    if (site >= sites->sites.count)
        return 0;
    call_sites_locate(sites, site);
    const WireBacktrace *backtrace = &sites->sites.items[site].backtrace;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < backtrace->count; i++) {
        const uint64_t *chain = map_find(&sites->chain_by_address, backtrace->addresses[i]);
        hash = hash_word(hash, chain ? *chain : backtrace->addresses[i]);
    }
    return hash;
}

void call_sites_free(CallSites *sites) {
    for (size_t i = 0; i < sites->lines.count; i++)
        free(sites->lines.items[i].path);
    free(sites->lines.items);
    free(sites->sites.items);
    map_free(&sites->site_by_hash);
    map_free(&sites->line_by_address);
    map_free(&sites->chain_by_address);
}
