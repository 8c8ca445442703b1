#include "tracer/trace/block_log.h"

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"

#include <stdlib.h>
#include <string.h>

// The most that a few more events may add to either buffer.
enum { HEADROOM_BYTES = 8 << 10 };

void log_begin(BlockLog *log, bool is_open, size_t limit) {
    log->entries.count = log->data_size = log->charged = log->quick_limit = log->omitted = 0;
    log->is_open = is_open;
    log->limit = limit;
}

void log_close(BlockLog *log) {
    log->is_open = false;
    log->quick_limit = 0;
}

void log_free(BlockLog *log) {
    free(log->entries.items);
    free(log->data);
}

bool log_make_room(BlockLog *log, size_t charge) {
    size_t count = log->entries.count;
    if (!log->is_open || count >= LIMIT_BLOCK_EVENTS || log->charged + charge >= log->limit) {
        log_close(log);
        log->omitted++;
        return false;
    }
    if (log->data_size + HEADROOM_BYTES > log->data_capacity) {
        log->data_capacity = 2 * log->data_size + HEADROOM_BYTES;
        log->data = alloc_resize(log->data, log->data_capacity, 1);
    }
    if (count + HEADROOM_BYTES / sizeof(LogEntry) > log->entries.capacity) {
        log->entries.capacity = 2 * count + HEADROOM_BYTES / sizeof(LogEntry);
        log->entries.items =
            alloc_resize(log->entries.items, log->entries.capacity, sizeof(LogEntry));
    }
    size_t entries = smaller(log->entries.capacity, LIMIT_BLOCK_EVENTS) - count;
    size_t room = smaller(entries * sizeof(LogEntry), log->data_capacity - log->data_size);
    log->quick_limit = smaller(log->charged + room, log->limit);
    return true;
}

const uint64_t *log_addresses(const BlockLog *log, const LogEntry *access, uint64_t *room) {
    if (!access->has_pattern)
        return memcpy(room, log->data + access->data, LOGGED_ADDRESS_BYTES);
    LoggedPattern logged;
    memcpy(&logged, log->data + access->data, sizeof logged);
    pattern_addresses(logged.pattern, logged.origin, room);
    return room;
}
