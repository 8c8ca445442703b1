#include "tracer/device/order/stream_races.h"

#include "tracer/base/numbers.h"

#include <stdlib.h>

// An operation is compared with so many of the racing accesses in one log, newest first.
enum { RACES_PER_LOG = 4 };

// The unfinished work on one allocation.
typedef struct History {
    uint64_t address;
    LIST(AccessLog) logs;
} History;

static History *find_history(const StreamRaces *races, uint64_t address) {
    const uint64_t *known = map_find(&races->history_by_address, address);
    return known ? (History *)(uintptr_t)*known : NULL;
}

static AccessLog *log_for(StreamRaces *races, uint32_t stream, const MemoryUse *use) {
    History *history = find_history(races, use->address);
    if (!history) {
        history = *LIST_ADD(races->histories) = alloc_zeroed(1, sizeof *history);
        history->address = use->address;
        *map_insert(&races->history_by_address, use->address) = (uintptr_t)history;
    }
    for (size_t i = 0; i < history->logs.count; i++)
        if (history->logs.items[i].stream == stream && history->logs.items[i].mode == use->mode)
            return &history->logs.items[i];
    AccessLog *log = LIST_ADD(history->logs);
    *log = (AccessLog){.stream = stream, .mode = use->mode};
    return log;
}

// Drops the operations up to this number.
static void drop_through(StreamRaces *races, AccessLog *log, uint64_t number) {
    for (const LoggedAccess *oldest = access_log_oldest(log);
         oldest && oldest->operation.epoch.number <= number; oldest = access_log_oldest(log)) {
        page_guard_release(&races->guard, &oldest->use);
        access_log_drop_oldest(log);
    }
}

// Walks through the accesses that race with one use.
typedef struct {
    StreamRaces *races;
    const CudaStream *stream; // whose last operation makes the use; NULL for host code
    const MemoryUse *use;
    size_t log;
    uint32_t found_in_log;
    LoggedAccess *found;
} RaceSearch;

// Host code may have learned from a host function, or a flag, that the work before it is done.
static uint64_t ordered_count(const RaceSearch *search, uint32_t index) {
    Streams *streams = search->races->streams;
    if (search->stream)
        return streams_ordered_count(streams, search->stream, index);
    return larger(streams_at(streams, index)->awaited, streams_at(streams, index)->signalled);
}

static bool find_next(RaceSearch *search) {
    const History *history = find_history(search->races, search->use->address);
    for (; history && search->log < history->logs.count; search->log++) {
        const AccessLog *log = &history->logs.items[search->log];
        if (!log->forgotten && !access_log_may_touch(log, &search->use->bytes))
            continue;
        uint64_t ordered = touch_modes_conflict(log->mode, search->use->mode)
                               ? ordered_count(search, log->stream)
                               : UINT64_MAX;
        if (ordered < log->forgotten)
            reel_check_cut_short(search->races->reporter.diagnostics->reel,
                                 "So much scattered work was queued with no wait that the check "
                                 "for races between streams forgot the oldest.");
        if (search->found_in_log++ < RACES_PER_LOG &&
            (search->found = access_log_find(log, search->found, ordered, &search->use->bytes)))
            return true;
        search->found_in_log = 0;
        search->found = NULL;
    }
    return false;
}

bool stream_races_would_race(StreamRaces *races, const CudaStream *stream, const MemoryUse *use) {
    return find_next(&(RaceSearch){.races = races, .stream = stream, .use = use});
}

static bool is_subset(const ByteSet *part, const ByteSet *whole) {
    ByteSet rest = byte_set_difference(part, whole);
    free(rest.items);
    return rest.count == 0;
}

// As when two streams upload the same halo. Both stores are marked, since a read that is ordered
// after either one gets the right value.
static bool stores_same_value(LoggedAccess *earlier, LoggedAccess *later, const ByteSet *bytes) {
    if (later->use.mode != TOUCH_WRITE || byte_set_overlaps(&later->use.changed, bytes))
        return !TOUCH_MODES[later->use.mode].writes && is_subset(bytes, &earlier->same_value);
    byte_set_unite(&later->same_value, bytes);
    if (earlier->use.mode == TOUCH_WRITE)
        byte_set_unite(&earlier->same_value, bytes);
    return true;
}

static bool may_use_flag(FlagUse flags) {
    return flags.has_volatile || (flags.has_atomic && flags.has_fence);
}

static RaceDoubt doubt_between(Streams *streams, LoggedAccess *earlier, LoggedAccess *later,
                               const ByteSet *bytes) {
    StreamEpoch epoch = earlier->operation.epoch;
    if (stores_same_value(earlier, later, bytes))
        return DOUBT_SAME_VALUE;
    if (earlier->operation.is_staged)
        return DOUBT_STAGED;
    if (may_use_flag(earlier->flags) && (later->flags.has_atomic || later->flags.has_volatile))
        return DOUBT_FLAG;
    bool is_signalled = epoch.number <= streams_at(streams, epoch.stream)->signalled;
    return is_signalled || earlier->is_inferred ? DOUBT_HOST_FUNCTION : DOUBT_NONE;
}

static void check_access(StreamRaces *races, const CudaStream *stream, const Allocation *allocation,
                         LoggedAccess *access) {
    RaceSearch search = {.races = races, .stream = stream, .use = &access->use};
    while (find_next(&search)) {
        StreamRace race = {allocation, search.found, access, RACER_OPERATION,
                           .bytes =
                               byte_set_intersection(&search.found->use.bytes, &access->use.bytes)};
        race.doubt = doubt_between(races->streams, search.found, access, &race.bytes);
        race_report(&races->reporter, &race);
        free(race.bytes.items);
    }
}

static void remember(StreamRaces *races, const Allocation *allocation, LoggedAccess access) {
    StreamEpoch epoch = access.operation.epoch;
    AccessLog *log = log_for(races, epoch.stream, &access.use);
    if (log->run_count > LIMIT_LOGGED_BYTE_RUNS) {
        log->forgotten = log->entries.items[log->entries.count - 1].operation.epoch.number;
        drop_through(races, log, log->forgotten);
    }
    free(access.use.changed.items);
    access.use.changed = (ByteSet){0};
    if (access_log_add(log, access))
        page_guard_hold(&races->guard, allocation, &access.use);
}

void stream_races_add(StreamRaces *races, const CudaStream *stream, const Footprint *footprint) {
    for (size_t i = 0; races->is_enabled && i < footprint->uses.count; i++) {
        const MemoryUse *use = &footprint->uses.items[i];
        const Allocation *allocation = allocations_find(races->allocations, use->address);
        if (!allocation)
            continue;
        LoggedAccess access = {stream->last, footprint->flags, footprint->is_inferred,
                               .use = memory_use_copy(use)};
        check_access(races, stream, allocation, &access);
        remember(races, allocation, access);
    }
}

static LoggedAccess describe_host_access(HostAccess host) {
    LoggedAccess access = {.operation = {.what = host.is_before_site ? "before this call" : "here",
                                         .site = host.site,
                                         .launch = REEL_NONE,
                                         .index = REEL_NONE},
                           .use = {.address = host.allocation->address,
                                   .mode = host.is_write ? TOUCH_WRITE : TOUCH_READ}};
    byte_set_add_range(&access.use.bytes, host.offset, host.size);
    return access;
}

bool stream_races_host_would_race(StreamRaces *races, HostAccess access) {
    MemoryUse use = describe_host_access(access).use;
    bool would_race = stream_races_would_race(races, NULL, &use);
    memory_use_free(&use);
    return would_race;
}

// Host code may use atomics on the same bytes, as atomicAdd_system is meant for.
static bool is_system_atomic(const LoggedAccess *access) {
    return TOUCH_MODES[access->use.mode].is_atomic && access->flags.has_system_atomic;
}

static RaceDoubt doubt_for_host(const LoggedAccess *earlier) {
    if (is_system_atomic(earlier))
        return DOUBT_HOST_ATOMIC;
    if (earlier->is_inferred)
        return DOUBT_HOST_FUNCTION;
    return earlier->flags.has_volatile ? DOUBT_FLAG : DOUBT_NONE;
}

bool stream_races_check_host(StreamRaces *races, HostAccess access) {
    LoggedAccess host = describe_host_access(access);
    RaceSearch search = {.races = races, .use = &host.use};
    bool has_race = find_next(&search);
    if (has_race && !(access.is_write && is_system_atomic(search.found))) {
        StreamRace race = {access.allocation,
                           search.found,
                           &host,
                           access.lab_array ? RACER_LAB_RETURN : RACER_HOST,
                           access.lab_array,
                           byte_set_intersection(&search.found->use.bytes, &host.use.bytes),
                           doubt_for_host(search.found)};
        race_report(&races->reporter, &race);
        free(race.bytes.items);
    }
    memory_use_free(&host.use);
    return has_race;
}

static void retire_logs(StreamRaces *races, History *history) {
    for (size_t i = history->logs.count; i-- > 0;) {
        AccessLog *log = &history->logs.items[i];
        drop_through(races, log, streams_at(races->streams, log->stream)->awaited);
        if (!access_log_oldest(log))
            *log = history->logs.items[--history->logs.count];
    }
}

static void history_free(History *history) {
    free(history->logs.items);
    free(history);
}

void stream_races_retire(StreamRaces *races) {
    if (races->wait_count == races->streams->wait_count)
        return;
    races->wait_count = races->streams->wait_count;
    for (size_t i = races->histories.count; i-- > 0;) {
        History *history = races->histories.items[i];
        retire_logs(races, history);
        if (history->logs.count > 0)
            continue;
        *map_insert(&races->history_by_address, history->address) = 0;
        races->histories.items[i] = races->histories.items[--races->histories.count];
        history_free(history);
    }
}

static void clear_history(StreamRaces *races, History *history) {
    while (history->logs.count > 0)
        drop_through(races, &history->logs.items[--history->logs.count], UINT64_MAX);
}

void stream_races_forget(StreamRaces *races, const Allocation *allocation) {
    History *history = find_history(races, allocation->address);
    if (history)
        clear_history(races, history);
    page_guard_forget(&races->guard, allocation);
}

void stream_races_free(StreamRaces *races) {
    for (size_t i = 0; i < races->histories.count; i++) {
        clear_history(races, races->histories.items[i]);
        history_free(races->histories.items[i]);
    }
    free((void *)races->histories.items);
    map_free(&races->history_by_address);
    map_free(&races->reporter.finding_by_cause);
    page_guard_free(&races->guard);
}
