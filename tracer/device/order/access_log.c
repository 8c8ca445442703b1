#include "tracer/device/order/access_log.h"

#include "tracer/base/numbers.h"

#include <assert.h>
#include <stdlib.h>

// The node at a position, counted from 1, covers so many entries, up to and including its own.
static size_t coverage(size_t position) {
    return position & -position;
}

static const ByteSet *node_at(const AccessLog *log, size_t position) {
    const LoggedAccess *entry = &log->entries.items[position - 1];
    return coverage(position) == 1 ? &entry->use.bytes : &entry->subtree;
}

static void append(AccessLog *log, LoggedAccess entry) {
    size_t position = log->entries.count + 1;
    entry.subtree = coverage(position) > 1 ? byte_set_copy(&entry.use.bytes) : (ByteSet){0};
    for (size_t child = 1; child < coverage(position); child *= 2)
        byte_set_unite(&entry.subtree, node_at(log, position - child));
    const ByteSet *bytes = &entry.use.bytes;
    log->start = position == 1 ? bytes->items[0].start : smaller(log->start, bytes->items[0].start);
    log->end = larger(log->end, bytes->items[bytes->count - 1].end);
    log->run_count += entry.use.bytes.count + entry.subtree.count;
    *LIST_ADD(log->entries) = entry;
}

bool access_log_add(AccessLog *log, LoggedAccess entry) {
    LoggedAccess *last = log->entries.count ? &log->entries.items[log->entries.count - 1] : NULL;
    if (!last || !byte_set_equals(&last->use.bytes, &entry.use.bytes)) {
        append(log, entry);
        return true;
    }
    entry.subtree = last->subtree;
    memory_use_free(&last->use);
    free(last->same_value.items);
    *last = entry;
    return false;
}

LoggedAccess *access_log_find(const AccessLog *log, const LoggedAccess *end, uint64_t ordered,
                              const ByteSet *bytes) {
    size_t position = end ? (size_t)(end - log->entries.items) : log->entries.count;
    while (position > log->first) {
        LoggedAccess *entry = &log->entries.items[position - 1];
        if (entry->operation.epoch.number <= ordered)
            return NULL;
        if (!byte_set_overlaps(node_at(log, position), bytes))
            position -= coverage(position);
        else if (byte_set_overlaps(&entry->use.bytes, bytes))
            return entry;
        else
            position--;
    }
    return NULL;
}

const LoggedAccess *access_log_oldest(const AccessLog *log) {
    return log->first < log->entries.count ? &log->entries.items[log->first] : NULL;
}

// Dropped entries stay in the tree until they are half of it. Then it is built again.
void access_log_drop_oldest(AccessLog *log) {
    assert(log->first < log->entries.count);
    if (++log->first * 2 < log->entries.count)
        return;
    AccessLog old = *log;
    *log = (AccessLog){old.stream, old.mode, .forgotten = old.forgotten};
    for (size_t i = 0; i < old.entries.count; i++) {
        LoggedAccess *entry = &old.entries.items[i];
        free(entry->subtree.items);
        if (i >= old.first) {
            append(log, *entry);
        } else {
            memory_use_free(&entry->use);
            free(entry->same_value.items);
        }
    }
    free(old.entries.items);
}
