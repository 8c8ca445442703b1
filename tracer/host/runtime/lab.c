// The calls behind <warpreel_lab.h>.
#include "tracer/host/runtime/runtime.h"

#include <string.h>

void warpreel_lab_begin(void);
void warpreel_lab_end(void);
void *warpreel_lab_array(const char *name);
long long warpreel_lab_number(const char *name);
void warpreel_lab_answer(const char *name, long long value);

static void ask(const char *function, WireLabCall what, const char *name, uint64_t word) {
    warpreel_call(function, &(WireRequest){.kind = REQUEST_LAB,
                                           .words = {what, WORD(name), strlen(name), word}});
}

void warpreel_lab_begin(void) {
    ask("lab_run", LAB_BEGIN, "", 0);
}

void warpreel_lab_end(void) {
    ask("lab_run", LAB_END, "", 0);
}

void *warpreel_lab_array(const char *name) {
    void *address = NULL;
    ask("lab_array", LAB_ARRAY, name, WORD(&address));
    return address;
}

long long warpreel_lab_number(const char *name) {
    long long value = 0;
    ask("lab_number", LAB_NUMBER, name, WORD(&value));
    return value;
}

void warpreel_lab_answer(const char *name, long long value) {
    ask("lab_answer", LAB_ANSWER, name, WORD(value));
}
