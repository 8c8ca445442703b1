// The frame that lists the gallery's programs, in columns under their topics.
#ifndef WARPREEL_VIZ_FRAME_GALLERY_H
#define WARPREEL_VIZ_FRAME_GALLERY_H

#include "viz/views/context.h"

typedef struct {
    const char *name, *topic, *summary; // entries of one topic must be next to each other
} GalleryEntry;

void gallery_build(Scene *scene, const GalleryEntry *entries, uint32_t count, uint32_t chosen,
                   Camera *camera, const Controls *controls);

#endif
