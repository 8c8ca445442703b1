// The reason a function failed, in words for the user.
//
// A function that can fail takes an Error last and returns false or NULL. The message names the
// cause and the way out, with no "warpreel:" prefix and no final newline.
#ifndef WARPREEL_BASE_ERROR_H
#define WARPREEL_BASE_ERROR_H

#include <stdbool.h>

typedef struct {
    char message[2048];
} Error;

// Always returns false, so that callers can write `return error_set(...)`. The arguments may
// include the error's own message.
bool error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
