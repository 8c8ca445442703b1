// The places in host code that calls come from, and their lines in the user's own files.
#ifndef WARPREEL_DEVICE_TRACEE_CALL_SITES_H
#define WARPREEL_DEVICE_TRACEE_CALL_SITES_H

#include "tracer/base/map.h"
#include "tracer/platform/confine.h"
#include "tracer/reel/reel.h"
#include "tracer/wire/protocol.h"

typedef struct {
    char *path;
    uint32_t line;
} HostLine;

typedef struct {
    WireBacktrace backtrace;
    bool is_located;
    ReelLocation location;
} CallSite;

// Set `executable` and `tools`, which may be NULL, and `reel`; the rest starts as zero.
typedef struct {
    const char *executable;
    const Confinement *tools;
    Reel *reel;
    LIST(CallSite) sites;
    Map site_by_hash; // to an index plus 1
    size_t looked_up; // how many of the sites have their addresses in `line_by_address`
    LIST(HostLine) lines;
    Map line_by_address;  // to an index plus 1, or 0 for none
    Map chain_by_address; // to a hash of its line and of those that it was inlined through
} CallSites;

// Returns a number for the backtrace, the same each time; or REEL_NONE past LIMIT_CALL_SITES.
uint32_t call_sites_add(CallSites *sites, const WireBacktrace *backtrace);
// The innermost line that is not library code. Its source is REEL_NONE if there is none.
ReelLocation call_sites_locate(CallSites *sites, uint32_t site);
// A hash of every line that led to the call. It is the same for the copies that unrolling makes of
// one call, and differs for a function that is called from two lines, even if it is inlined.
uint64_t call_sites_hash_lines(CallSites *sites, uint32_t site);
void call_sites_free(CallSites *sites);

#endif
