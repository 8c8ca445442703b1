// Folders: what is in them, making them, and removing them.
#ifndef WARPREEL_BASE_FOLDER_H
#define WARPREEL_BASE_FOLDER_H

#include "tracer/base/alloc.h"
#include "tracer/base/error.h"

typedef LIST(char *) Names;

// The names in a folder, sorted, but for those that begin with a dot. None if it cannot be read.
Names folder_list(const char *folder);
// Likewise the ordinary files at any depth, as "inner/name". Links to folders are not followed.
Names folder_files(const char *folder);
void names_free(Names *names);

// Both follow links.
bool path_is_folder(const char *path);
bool path_is_file(const char *path);

// Makes the folder and those above it, as far as they are missing.
bool folder_make(const char *folder, Error *error);
// Writes `folder`/`name`, making the folders on the way.
bool folder_write(const char *folder, const char *name, const void *bytes, size_t size,
                  Error *error);
// Removes a file, or a folder with all that is in it, if it is there.
void folder_remove(const char *path);

#endif
