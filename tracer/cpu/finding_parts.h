// What the findings of kernels are made from.
#ifndef WARPREEL_CPU_FINDING_PARTS_H
#define WARPREEL_CPU_FINDING_PARTS_H

#include "tracer/base/phrase.h"
#include "tracer/base/text.h"
#include "tracer/cpu/findings.h"

// "thread 8 of block 2", or "thread (8, 0) of block (2, 1)".
Phrase thread_words(const LaunchState *run, ThreadSite site);
// "tree[17]", "tile[3][4]", "total"; an address if no array is near.
Phrase cell_words(const LaunchState *run, Space space, uint64_t address, uint32_t pc);
// "reads", "writes" or "atomically updates".
const char *access_verb(const LaunchState *run, uint32_t pc);
// The array that the access at `pc` is in or near, or NULL. Holds until the next such lookup.
const ReelArray *array_for(const LaunchState *run, Space space, uint64_t address, uint32_t pc);

// Starts a finding, or counts it and gives NULL if the launch has one with this cause.
PendingFinding *finding_begin(Block *block, FindingKind kind, uint64_t cause);
// Takes over the message, whose first letter it makes a capital.
void finding_explain(PendingFinding *pending, char *message, const char *advice);
// These take over the label. A thread's place starts with its name.
ReelPlace *finding_add_thread(const LaunchState *run, PendingFinding *pending, ThreadSite site,
                              char *label);
void finding_add_access(const LaunchState *run, PendingFinding *pending, ThreadSite site,
                        Space space, uint64_t address);
void finding_add_host(const LaunchState *run, PendingFinding *pending, uint32_t call, char *label);
// A hash of an instruction's source line.
uint64_t line_key(const LaunchState *run, uint32_t pc);

#endif
