// A block's events, kept in case the block is recorded.
//
// A finding can make any block worth recording. So while checks are on every block is logged, into
// a buffer that the next block reuses.
#ifndef WARPREEL_TRACE_BLOCK_LOG_H
#define WARPREEL_TRACE_BLOCK_LOG_H

#include "tracer/base/alloc.h"
#include "tracer/model/lane_pattern.h"

typedef enum { LOG_BASIC_BLOCK, LOG_GUARD, LOG_MARK, LOG_ACCESS, LOG_SHUFFLE } LogKind;

typedef struct {
    uint8_t kind; // LogKind
    uint8_t warp, space;
    bool has_pattern; // a LoggedPattern stands for the addresses
    uint32_t pc, mask, detail, undefined;
    uint32_t step, round;
    // In the log's bytes. An access has its addresses, values and, if atomic, what it found; a
    // shuffle has its sources, what was received and what was offered.
    uint32_t data;
} LogEntry;

typedef struct {
    const LanePattern *pattern;
    uint64_t origin;
} LoggedPattern;

enum { LOGGED_ADDRESS_BYTES = WARP_SIZE * sizeof(uint64_t) };

// Zero is empty.
typedef struct {
    LIST(LogEntry) entries;
    uint8_t *data;
    size_t data_size, data_capacity;
    // Whether an access has a pattern depends on what ran before. So that a log always ends at the
    // same event, each is charged as if it had none.
    size_t charged, limit;
    size_t quick_limit; // until this is charged, it is open and both buffers have room
    bool is_open;
    uint64_t omitted; // events
} BlockLog;

void log_begin(BlockLog *log, bool is_open, size_t limit);
// Leaves out all later events.
void log_close(BlockLog *log);
void log_free(BlockLog *log);
// The slow path of log_add. Returns false if the event must be left out.
bool log_make_room(BlockLog *log, size_t charge);

// Returns the entry, with only its `data` set, or NULL when it is left out. `size` is that of its
// data, and `charge` that of its data without a pattern.
static inline LogEntry *log_add(BlockLog *log, size_t size, size_t charge) {
    if (log->charged + charge >= log->quick_limit && !log_make_room(log, charge))
        return NULL;
    LogEntry *entry = &log->entries.items[log->entries.count++];
    entry->data = (uint32_t)log->data_size;
    log->data_size += size;
    log->charged += charge + sizeof *entry;
    return entry;
}

// These two are for an access. `room` is for 32 addresses.
const uint64_t *log_addresses(const BlockLog *log, const LogEntry *access, uint64_t *room);

static inline uint8_t *log_values(const BlockLog *log, const LogEntry *access) {
    return log->data + access->data +
           (access->has_pattern ? sizeof(LoggedPattern) : LOGGED_ADDRESS_BYTES);
}

#endif
