// The solution of a personal lab, from which every starter is made. It holds each fault under
// `#ifdef FAULT_GROUP_NAME` or `#ifndef`, and each personal number as `NAME = LOWEST`.
#ifndef WARPREEL_GRADER_LAB_FAULTS_H
#define WARPREEL_GRADER_LAB_FAULTS_H

#include "grader/lab/personal.h"

#define FAULT_PREFIX "FAULT_"

typedef struct {
    const Lab *lab;
    char *text;
    StringList faults; // as "GROUP_NAME", in the order of their first lines
} FaultyProgram;

// Reads a solution. Call faults_free even if either of these fails.
bool faults_read(const Lab *lab, const char *path, FaultyProgram *program, Error *error);
// Reads the scrambled copy in the lab's folder, which is all that a kit has.
bool faults_load(const Lab *lab, FaultyProgram *program, Error *error);
void faults_free(FaultyProgram *program);

// Writes that copy and the practice starter into the lab's folder.
bool faults_store(const FaultyProgram *program, Error *error);
// Whether the lab's folder has the copy that faults_store would write.
bool faults_are_stored(const FaultyProgram *program);

// The program with just these faults, and the owner's line and numbers. The caller frees it.
char *faults_apply(const FaultyProgram *program, const StringList *faults, const char *owner);
// The same, with the owner's own faults: one of each group.
char *faults_make_starter(const FaultyProgram *program, const char *owner);

#endif
