// Puts one mistake into words, naming threads and memory as the program does. An ExplainFunction
// (state/results.h) calls diagnosis_explain once, and then adds the places that the user should
// see.
#ifndef WARPREEL_CPU_DIAGNOSE_DIAGNOSIS_H
#define WARPREEL_CPU_DIAGNOSE_DIAGNOSIS_H

#include "tracer/base/phrase.h"
#include "tracer/cpu/state/block.h"

typedef struct Diagnosis {
    const LaunchState *launch;
    LaunchTrace *trace;  // which learns the names of the arrays that are mentioned
    ReelFinding finding; // starts with the usual severity of its kind
    uint64_t array;      // the address of the array that it is about, or 0
} Diagnosis;

// Takes ownership of the message, and makes its first letter a capital.
void diagnosis_explain(Diagnosis *diagnosis, char *message, const char *advice);
// These take ownership of the label. That of a thread is put after the thread's name.
ReelPlace *diagnosis_add_thread(Diagnosis *diagnosis, ThreadSite site, char *label);
void diagnosis_add_host(Diagnosis *diagnosis, uint32_t call, char *label);
void diagnosis_add_access(Diagnosis *diagnosis, ThreadSite site, Space space, uint64_t address);

// "thread 8 of block 2", or "thread (8, 0) of block (2, 1)".
Phrase diagnosis_thread_name(const Diagnosis *diagnosis, ThreadSite site);
// "tree[17]", "tile[3][4]", "total"; an address if no array is near.
Phrase diagnosis_element_name(const Diagnosis *diagnosis, Space space, uint64_t address,
                              uint32_t pc);
// The array that the access at `pc` is in or near, or NULL. Valid until the next such lookup.
const ReelArray *diagnosis_array(const Diagnosis *diagnosis, Space space, uint64_t address,
                                 uint32_t pc);
// "reads", "writes" or "atomically updates".
const char *access_verb(const LaunchState *launch, uint32_t pc);
// A hash of an instruction's source line.
uint64_t line_key(const LaunchState *launch, uint32_t pc);
// Whether the instruction is a library's, with none of the user's lines to blame.
bool is_in_library(const LaunchState *launch, uint32_t pc);

#endif
