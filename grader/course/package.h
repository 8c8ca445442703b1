// Files on their way out, to a new folder, a .zip or a .tar.gz.
#ifndef WARPREEL_GRADER_COURSE_PACKAGE_H
#define WARPREEL_GRADER_COURSE_PACKAGE_H

#include "tracer/base/folder.h"

typedef struct {
    char *name;
    Text bytes;
    bool is_program;
} ParcelFile;

typedef LIST(ParcelFile) Parcel;

// A text that begins with #! is a program.
void parcel_add_text(Parcel *parcel, const char *name, const char *text);
// Adds `folder`/`name` as `prefix``name`. It may be a folder.
bool parcel_add(Parcel *parcel, const char *prefix, const char *folder, const char *name,
                Error *error);
// Adds warpreel's own file or folder of this name.
bool parcel_add_own(Parcel *parcel, const char *prefix, const char *name, Error *error);
// Adds all that `make` needs to build warpreel, under the prefix.
bool parcel_add_tool(Parcel *parcel, const char *prefix, Error *error);
// Adds templates/`template` as `name`, with `value` wherever it has @LAB@.
bool parcel_add_template(Parcel *parcel, const char *name, const char *template, const char *value,
                         Error *error);

bool parcel_is_archive(const char *path);
// In an archive, each name has `prefix` in front. A folder must be new or empty.
bool parcel_write(const Parcel *parcel, const char *path, const char *prefix, Error *error);
// Into a folder that may hold other files, but none of these.
bool parcel_merge(const Parcel *parcel, const char *folder, Error *error);
void parcel_free(Parcel *parcel);

#endif
