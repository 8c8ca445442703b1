#include "tracer/device/check/leaks.h"

#include "tracer/base/text.h"

#include <stdlib.h>

// Fewer may be a few test cases that leave their memory to be freed at exit.
enum { LEAST_LEAKED_PASSES = 4 };

typedef struct {
    uint64_t call; // a hash of the lines that led to the call, and of the pointer's variable
    const Allocation *allocation;
} LiveAllocation;

static int compare_live(const void *left, const void *right) {
    const LiveAllocation *one = left, *other = right;
    uint64_t first = one->allocation->history->serial, second = other->allocation->history->serial;
    if (one->call != other->call)
        return one->call < other->call ? -1 : 1;
    return (first > second) - (first < second);
}

// NULL if it has been freed.
static Allocation *previous_pass(const MemoryChecks *checks, const AllocationHistory *history) {
    Allocation *found = allocations_find(&checks->memory->allocations, history->pass.previous);
    return found && found->history && found->history->holder == history->holder &&
                   found->history->serial < history->serial
               ? found
               : NULL;
}

// By the end of the run the program's containers are gone. So its memory is searched while the
// chain grows: each time that its length doubles, for two pointers from its middle.
void leaks_note_allocation(MemoryChecks *checks, Allocation *allocation) {
    AllocationHistory *history = allocation->history;
    if (!history->holder)
        return;
    uint64_t *last = map_insert(&checks->last_by_holder, history->holder);
    history->pass.previous = *last;
    *last = allocation->address;
    Allocation *pass = previous_pass(checks, history);
    uint64_t number = history->pass.number = pass ? pass->history->pass.number + 1 : 1;
    if (number < LEAST_LEAKED_PASSES || (number & (number - 1)) != 0)
        return;
    for (; pass && pass->history->pass.number + 1 >= number / 2;
         pass = previous_pass(checks, pass->history))
        if (pass->history->pass.number <= number / 2)
            pass->history->pass.is_kept =
                tracee_holds_pointer(checks->memory->tracee, pass->address);
}

// A pass may read the last pass's result, so only a use after two more allocations shows that the
// program has kept the pointer. Host code's uses are not seen, so memory that only it has used may
// still be in use. One pointer that was found in the program's memory may be a stale copy.
static bool may_be_kept(const LiveAllocation *passes, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const Allocation *allocation = passes[i].allocation;
        uint64_t last_use = allocation->history->last_use;
        if ((i + 2 < count && last_use >= passes[i + 2].allocation->history->serial) ||
            (last_use == 0 && !memory_is_device_only(allocation->kind)))
            return true;
        found += allocation->history->pass.is_kept;
    }
    return found >= 2;
}

static void report(MemoryChecks *checks, const LiveAllocation *passes, size_t count) {
    const Allocation *first = passes[0].allocation;
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += passes[i].allocation->size;
    ReelFinding finding = host_finding(
        FINDING_LEAK,
        text_format("This line allocates %s again and again, and %s of those allocations are never "
                    "freed: %s in all. A longer run would run out of memory.",
                    describe_memory(first), format_count(count).text,
                    format_plural(bytes, "byte").text),
        first->kind == MEMORY_PINNED
            ? "Allocate once, before the loop, and reuse the memory. Or call cudaFreeHost at the "
              "end of each pass."
            : "Allocate once, before the loop, and reuse the memory. Or call cudaFree at the end "
              "of each pass.");
    diagnostics_add_place(checks->diagnostics, &finding, first->allocated_by,
                          alloc_string("each pass allocates here"));
    reel_add_host_finding(checks->diagnostics->reel, finding);
}

// Calls are grouped by their lines, since a compiler that unrolls the loop makes several of one.
void leaks_check(MemoryChecks *checks, uint32_t ordinal) {
    const Allocations *table = &checks->memory->allocations;
    LIST(LiveAllocation) live = {0};
    for (size_t i = 0; i < table->sorted.count; i++) {
        const Allocation *allocation = table->sorted.items[i];
        if (allocation->history && allocation->history->holder && allocation->device == ordinal)
            LIST_ADD(live)->allocation = allocation;
    }
    if (live.count < LEAST_LEAKED_PASSES || checks->diagnostics->has_stopped) {
        free(live.items);
        return;
    }
    for (size_t i = 0; i < live.count; i++) {
        const Allocation *allocation = live.items[i].allocation;
        live.items[i].call =
            hash_word(call_sites_hash_lines(&checks->diagnostics->sites, allocation->allocated_by),
                      allocation->history->holder);
    }
    qsort(live.items, live.count, sizeof *live.items, compare_live);
    for (size_t first = 0, end = 0; first < live.count; first = end) {
        while (end < live.count && live.items[end].call == live.items[first].call)
            end++;
        if (end - first >= LEAST_LEAKED_PASSES && !may_be_kept(live.items + first, end - first))
            report(checks, live.items + first, end - first);
    }
    free(live.items);
}
