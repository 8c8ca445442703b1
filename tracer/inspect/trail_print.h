// Prints a trail for a terminal, as numbered steps: one for each line of a launch that wrote on it.
#ifndef WARPREEL_INSPECT_TRAIL_PRINT_H
#define WARPREEL_INSPECT_TRAIL_PRINT_H

#include "tracer/inspect/trail.h"
#include "tracer/report/printer.h"

// `name` is what the user called the cell. It prints the nearest steps, or all.
void trail_print(const Printer *printer, Trail *trail, const char *name, bool prints_all);
// Only what the cell's own write read, in at most so many lines, and the clues.
void trail_print_sources(const Printer *printer, Trail *trail, const char *name, size_t most);

#endif
