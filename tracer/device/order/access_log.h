// What the operations of one stream did to one allocation in one way, oldest first.
//
// The operations that another one is not ordered after are always the newest. A Fenwick tree of
// unions finds those that touch given bytes in logarithmic time, however long the log is.
#ifndef WARPREEL_DEVICE_ORDER_ACCESS_LOG_H
#define WARPREEL_DEVICE_ORDER_ACCESS_LOG_H

#include "tracer/device/order/streams.h"
#include "tracer/engine/footprint.h"

typedef struct {
    StreamOperation operation;
    FlagUse flags;
    bool is_inferred;
    MemoryUse use;
    ByteSet same_value; // the bytes where a racing store was seen to store the same value
    ByteSet subtree;    // the tree's union; empty in a leaf
} LoggedAccess;

// Set the first two fields; the rest starts as zero.
typedef struct {
    uint32_t stream;
    TouchMode mode;
    LIST(LoggedAccess) entries;
    size_t first;        // the entries before this one have been dropped
    uint64_t start, end; // the chunks that its entries lie within
    uint64_t run_count;  // in all the sets, as a measure of memory
    uint64_t forgotten;  // the number of the newest operation that was dropped at a limit
} AccessLog;

// Takes ownership of the entry's sets. An entry with the same bytes as the newest replaces it,
// since what races with the old one races with the new; then it returns false.
bool access_log_add(AccessLog *log, LoggedAccess entry);
// The newest entry before `end`, or of all if that is NULL, that touches one of the bytes and whose
// operation's number is above `ordered`. NULL if there is none.
LoggedAccess *access_log_find(const AccessLog *log, const LoggedAccess *end, uint64_t ordered,
                              const ByteSet *bytes);
// A quick test that is never wrongly false.
static inline bool access_log_may_touch(const AccessLog *log, const ByteSet *bytes) {
    return bytes->items[0].start < log->end && bytes->items[bytes->count - 1].end > log->start;
}

// NULL if the log is empty.
const LoggedAccess *access_log_oldest(const AccessLog *log);
// An empty log has nothing to free.
void access_log_drop_oldest(AccessLog *log);

#endif
