// The gallery: every kernels/TOPIC/NAME.cu, as its opening comment describes it.
// kernels/README.md lists what that comment may say.
#ifndef WARPREEL_CLI_GALLERY_H
#define WARPREEL_CLI_GALLERY_H

#include "viz/player/options.h"

typedef struct {
    char *name; // the file's, with hyphens for underscores
    char *path;
    char *topic;                 // the folder's name, in words
    char *summary;               // the file's first line
    char *lesson;                // "5.6", which orders the gallery
    char *beside;                // the demo to compare it with
    char *flags;                 // for the compiler, between spaces
    char *finding;               // the kind of mistake that it exists to show
    char *view;                  // a name from viz/views/table.h
    uint64_t launch, step, warp; // to open at, or UNCHOSEN
    bool last_block;             // of that launch, or the first, in place of block 0
    uint32_t devices;
} Demo; // A string that the comment does not give is empty.

typedef LIST(Demo) Gallery;

// Free the gallery after a failure too.
bool gallery_read(Gallery *gallery, Error *error);
void gallery_free(Gallery *gallery);
// The demo with this name, or the only one that has it as a part. Else the error says which fit.
const Demo *gallery_find(const Gallery *gallery, const char *name, Error *error);

#endif
