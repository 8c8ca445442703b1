// The calls behind <warpreel_lab.h>.
#include "tracer/host/runtime/runtime.h"

#include <string.h>

void warpreel_lab_begin(void);
void warpreel_lab_end(void);
void *warpreel_lab_array(const char *name);
long long warpreel_lab_number(const char *name);
void warpreel_lab_answer(const char *name, long long value);
double warpreel_lab_real(const char *name);
void warpreel_lab_answer_real(const char *name, double value);

void warpreel_lab_begin(void) {
    FORWARD_AS("lab_run", lab_begin, 0);
}

void warpreel_lab_end(void) {
    FORWARD_AS("lab_run", lab_end, 0);
}

void *warpreel_lab_array(const char *name) {
    void *address = NULL;
    FORWARD_AS("lab_array", lab_array, .result = TO_WIRE(&address), .name = wire_string(name));
    return address;
}

long long warpreel_lab_number(const char *name) {
    long long value = 0;
    FORWARD_AS("lab_number", lab_number, .result = TO_WIRE(&value), .name = wire_string(name));
    return value;
}

void warpreel_lab_answer(const char *name, long long value) {
    FORWARD_AS("lab_answer", lab_answer, .name = wire_string(name), .value = value);
}

double warpreel_lab_real(const char *name) {
    double value = 0;
    FORWARD_AS("lab_real", lab_number, .result = TO_WIRE(&value), .name = wire_string(name),
               .is_real = 1);
    return value;
}

void warpreel_lab_answer_real(const char *name, double value) {
    int64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    FORWARD_AS("lab_answer_real", lab_answer, .name = wire_string(name), .value = bits,
               .is_real = 1);
}
