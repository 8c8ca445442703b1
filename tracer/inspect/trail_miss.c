// Finds the thread that came nearest to writing a cell that no thread wrote, and where it left.
//
// The nearest written cell and the one beyond it show how threads map to cells, which gives the
// thread that the cell was for. Where that thread and the neighbour's writer first went different
// ways is where it left. None of that holds for a scatter, whose indexes come from memory.
#include "tracer/inspect/trail_parts.h"

#include <stdlib.h>

enum { CELLS_SEARCHED = 1 << 22 };

// A thread's coordinates in the whole grid.
typedef struct {
    int64_t at[3];
} GridThread;

typedef struct {
    Trail *trail;
    const ReelLaunch *launch;
    const ReelArray *array;
    const ReelContents *contents;
    TrailMiss *miss;
} MissSearch;

static GridThread grid_thread(const ReelLaunch *launch, uint64_t block, uint32_t thread) {
    Dim3 grid = launch->grid, size = launch->block;
    return (GridThread){{(int64_t)(block % grid.x * size.x + thread % size.x),
                         (int64_t)(block / grid.x % grid.y * size.y + thread / size.x % size.y),
                         (int64_t)(block / grid.x / grid.y * size.z + thread / size.x / size.y)}};
}

// Sets the miss's thread to the nearest that exists. Returns whether that is the one asked for.
static bool choose_thread(const MissSearch *search, GridThread wanted) {
    Dim3 grid = search->launch->grid, size = search->launch->block;
    const int64_t blocks[] = {grid.x, grid.y, grid.z}, threads[] = {size.x, size.y, size.z};
    int64_t block = 0, thread = 0;
    bool exists = true;
    for (size_t axis = COUNT_OF(blocks); axis-- > 0;) {
        int64_t last = blocks[axis] * threads[axis] - 1, at = wanted.at[axis];
        exists &= at >= 0 && at <= last;
        at = at < 0 ? 0 : at > last ? last : at;
        block = block * blocks[axis] + at / threads[axis];
        thread = thread * threads[axis] + at % threads[axis];
    }
    search->miss->block = (uint64_t)block;
    search->miss->thread = (uint32_t)thread;
    return exists;
}

static bool find_writer(const MissSearch *search, int64_t index, uint64_t *block,
                        uint32_t *thread) {
    if (index < 0 || (uint64_t)index >= search->contents->cell_count)
        return false;
    ArrayCell cell = contents_cell(search->contents, (uint64_t)index);
    if (cell.is_exact && cell_writer(search->launch, cell.facts, block, thread))
        return true;
    // An atomic that changed nothing counts only as a read.
    bool may_be_atomic =
        cell.facts.reads > 0 && launch_has_atomics(search->trail->reel, search->launch);
    TrailCell write,
        wanted = {SPACE_GLOBAL,
                  search->array->address + (uint64_t)index * search->array->element_size,
                  .event = REEL_NONE};
    for (size_t i = 0; may_be_atomic && i < search->launch->blocks.count; i++) {
        const TrailBlock *recorded = trail_open_block(search->trail, search->miss->launch,
                                                      search->launch->blocks.items[i].index);
        if (recorded && trail_last_write(recorded, wanted, &write)) {
            *block = write.block;
            *thread = write.thread;
            return true;
        }
    }
    return false;
}

static int64_t row_length(const MissSearch *search) {
    return trail_row_length(search->trail->reel, (TrailCell){SPACE_GLOBAL, search->array->address,
                                                             .launch = search->miss->launch});
}

// Finds the nearest written cell in the cell's row or column. Returns how many strides away it is.
static int64_t find_neighbour(const MissSearch *search, int64_t index, int64_t *stride) {
    TrailMiss *miss = search->miss;
    int64_t columns = row_length(search);
    const int64_t strides[] = {-1, -columns, 1, columns};
    for (int pass = 0; pass < (columns ? 2 : 1); pass++) {
        for (int64_t away = 1;
             away < CELLS_SEARCHED && (uint64_t)away < search->contents->cell_count; away++) {
            for (size_t i = 0; i < COUNT_OF(strides); i++) {
                int64_t other = index + away * (*stride = strides[i]);
                bool is_in_line =
                    !columns || pass > 0 || i % 2 || other / columns == index / columns;
                if (*stride && is_in_line &&
                    find_writer(search, other, &miss->neighbour_block, &miss->neighbour_thread))
                    return away;
            }
        }
    }
    return 0;
}

// How the neighbour's writer follows the thread before it, along the stride.
typedef struct {
    int64_t run;     // cells that it wrote in a row
    int64_t period;  // cells from the other thread's nearest to its own
    GridThread step; // from the other thread to it
} Spacing;

static Spacing find_spacing(const MissSearch *search, int64_t near, int64_t stride) {
    const TrailMiss *miss = search->miss;
    GridThread own = grid_thread(search->launch, miss->neighbour_block, miss->neighbour_thread);
    Spacing spacing = {.run = 1};
    for (spacing.period = 1; spacing.period < CELLS_SEARCHED; spacing.period++) {
        uint64_t block = 0;
        uint32_t thread = 0;
        if (!find_writer(search, near + spacing.period * stride, &block, &thread))
            continue;
        if (block == miss->neighbour_block && thread == miss->neighbour_thread) {
            spacing.run++;
            continue;
        }
        GridThread other = grid_thread(search->launch, block, thread);
        for (size_t axis = 0; axis < COUNT_OF(own.at); axis++)
            spacing.step.at[axis] = own.at[axis] - other.at[axis];
        return spacing;
    }
    // With no other thread to go by, a loop would go on, and else the next thread would.
    spacing.period = spacing.run;
    spacing.step.at[llabs(stride) > 1] = spacing.run > 1 ? 0 : stride < 0 ? 1 : -1;
    return spacing;
}

// The thread that the cell was for, if threads go on as they do beside it.
static GridThread extrapolate(const MissSearch *search, int64_t index) {
    TrailMiss *miss = search->miss;
    int64_t stride = 0, away = find_neighbour(search, index, &stride);
    int64_t columns = row_length(search);
    miss->has_neighbour = away > 0;
    if (!miss->has_neighbour)
        return columns ? (GridThread){{index % columns, index / columns, 0}}
                       : (GridThread){{index, 0, 0}};
    int64_t near = index + away * stride;
    miss->neighbour_address = search->array->address + (uint64_t)near * search->array->element_size;
    GridThread thread = grid_thread(search->launch, miss->neighbour_block, miss->neighbour_thread);
    Spacing spacing = find_spacing(search, near, stride);
    for (size_t axis = 0; axis < COUNT_OF(thread.at); axis++) {
        int64_t step = spacing.step.at[axis], own_gap = spacing.period - spacing.run;
        bool skips_threads = spacing.run == 1 && step % spacing.period == 0;
        thread.at[axis] += skips_threads
                               ? step / spacing.period * away
                               : step * ((away - own_gap + spacing.period - 1) / spacing.period);
    }
    return thread;
}

static bool has_thread(const ReelEvent *event, uint32_t thread) {
    return event->warp == thread / WARP_SIZE && lanes_have(event->mask, thread % WARP_SIZE);
}

// The thread's first branch from an event on, or the count of events.
static uint32_t next_branch(const ReelBlock *block, uint32_t thread, uint32_t from) {
    while (from < block->events.count && !(block->events.items[from].kind == EVENT_BRANCH &&
                                           has_thread(&block->events.items[from], thread)))
        from++;
    return from;
}

static bool jumps(const ReelEvent *branch, uint32_t thread) {
    return lanes_have(branch->detail, thread % WARP_SIZE);
}

static void set_place(TrailMiss *miss, MissKind kind, const TrailBlock *block, uint32_t event) {
    miss->kind = kind;
    miss->event = event;
    miss->location = trail_event_location(block, event);
}

// Walks both threads' branches up to the neighbour's write. Until they part, they ran the same
// code.
static void compare_paths(TrailMiss *miss, const TrailBlock *own, const TrailBlock *other,
                          TrailCell write) {
    const ReelEvent *events = own->block.events.items, *others = other->block.events.items;
    uint32_t count = (uint32_t)own->block.events.count, from = 0;
    for (uint32_t theirs = next_branch(&other->block, write.thread, 0); theirs < write.event;
         theirs = next_branch(&other->block, write.thread, theirs + 1)) {
        uint32_t mine = next_branch(&own->block, miss->thread, from);
        if (mine == count)
            return;
        if (jumps(&events[mine], miss->thread) != jumps(&others[theirs], write.thread)) {
            set_place(miss, MISS_LEFT, own, mine);
            return;
        }
        from = mine + 1;
    }
    for (; from < count; from++) {
        if (events[from].site == others[write.event].site &&
            events[from].kind == others[write.event].kind &&
            has_thread(&events[from], miss->thread)) {
            set_place(miss, MISS_ELSEWHERE, own, from);
            miss->other_address =
                reel_lane(&own->block, &events[from], miss->thread % WARP_SIZE)->address;
            return;
        }
    }
}

// The first branch after the thread's own last write nearby, or with REEL_NONE its last branch.
static void find_exit(TrailMiss *miss, const TrailBlock *own, uint32_t write) {
    for (uint32_t event = next_branch(&own->block, miss->thread, write + 1);
         event < own->block.events.count;
         event = next_branch(&own->block, miss->thread, event + 1)) {
        set_place(miss, MISS_LEFT, own, event);
        if (write != REEL_NONE)
            return;
    }
}

static void find_departure(const MissSearch *search, TrailCell cell) {
    TrailMiss *miss = search->miss;
    const TrailBlock *own = trail_need_block(search->trail, miss->launch, miss->block);
    const TrailBlock *other =
        miss->has_neighbour ? trail_need_block(search->trail, miss->launch, miss->neighbour_block)
                            : own;
    miss->kind = own && other && !own->block.events_omitted ? MISS_NO_STORE : MISS_UNRECORDED;
    TrailCell write = {.event = REEL_NONE};
    cell.address = miss->neighbour_address +
                   (cell.address - search->array->address) % search->array->element_size;
    cell.event = REEL_NONE;
    if (!own || !other || (miss->has_neighbour && !trail_last_write(other, cell, &write)))
        return;
    if (miss->has_neighbour && (own != other || miss->thread != write.thread))
        compare_paths(miss, own, other, write);
    else if (!own->block.events_omitted)
        find_exit(miss, own, write.event);
}

// Goes by the neighbour's write, or if that is not recorded, by any write to the array that is.
static bool find_scatter(const MissSearch *search) {
    TrailMiss *miss = search->miss;
    const TrailBlock *block = trail_open_block(search->trail, miss->launch, miss->neighbour_block);
    TrailCell write, neighbour = {SPACE_GLOBAL, miss->neighbour_address, .event = REEL_NONE};
    bool is_found = block && trail_last_write(block, neighbour, &write);
    for (size_t i = 0; !is_found && i < search->launch->blocks.count; i++) {
        block =
            trail_open_block(search->trail, miss->launch, search->launch->blocks.items[i].index);
        write.event = REEL_NONE;
        is_found = block && trail_next_store(block, search->array, &write);
    }
    if (is_found)
        miss->store = trail_store_of(search->trail, block, write);
    else
        trail_need_block(search->trail, miss->launch, miss->neighbour_block);
    return miss->store.read_count > 0;
}

// The last launch before the cell's moment that wrote some of its array; else the last that had it.
static bool choose_launch(MissSearch *search, TrailCell cell, bool needs_writes) {
    const Reel *reel = search->trail->reel;
    size_t end = trail_launches_before(reel, cell);
    for (int pass = 0; pass < 2 - needs_writes; pass++) {
        for (size_t i = end; i-- > 0;) {
            search->miss->launch = (uint32_t)i;
            search->launch = &reel->launches.items[i];
            search->array = reel_array_at(search->launch, cell.space, cell.address);
            search->contents =
                search->array ? trail_contents(search->trail, (uint32_t)i, search->array) : NULL;
            if (search->contents && (search->contents->written.count > 0 ||
                                     (pass > 0 && (search->contents->most_reads == 0 ||
                                                   launch_has_atomics(reel, search->launch)))))
                return true;
        }
    }
    return false;
}

bool trail_find_miss(Trail *trail, const TrailValue *value, TrailMiss *miss) {
    MissSearch search = {trail, .miss = miss};
    bool is_memset = value->cause == CAUSE_CALL &&
                     trail->reel->operations.items[value->operation].kind == OPERATION_MEMSET;
    if (value->cell.space != SPACE_GLOBAL ||
        reel_is_incomplete_at(trail->reel, SPACE_GLOBAL, value->cell.address) ||
        !choose_launch(&search, value->cell, value->cause != CAUSE_NOTHING && !is_memset))
        return false;
    // A call that came after the launch may have overwritten what a thread wrote.
    if (value->cause == CAUSE_CALL &&
        value->operation > trail_launch_operation(trail, miss->launch))
        return false;
    miss->event = REEL_NONE;
    miss->location = search.launch->host;
    miss->kind = MISS_OUTSIDE_GRID;
    GridThread thread =
        extrapolate(&search, (int64_t)contents_index(search.array, value->cell.address));
    if (miss->has_neighbour && find_scatter(&search)) {
        miss->kind = MISS_SCATTER;
        miss->location = miss->store.location;
    } else if (choose_thread(&search, thread)) {
        find_departure(&search, value->cell);
    }
    return true;
}
