#include "tracer/compile/refusals.h"
bool refusal_for_compile(const Job *job, Error *error) {
    return error_set(error, "%s did not compile", job->source);
}
bool refusal_for_link(Text *messages, Error *error) {
    (void)messages;
    return error_set(error, "the program did not link");
}
