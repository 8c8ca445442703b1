// Each check that fails prints its line. A program ends with `return verdict();`.
#include <stdio.h>

static int failures;

#define CHECK(condition) \
    ((condition) ? (void)0 : (void)(failures++, printf("line %d: %s\n", __LINE__, #condition)))
#define GIVES(error, call) (CHECK((call) == (error)), (void)cudaGetLastError())
#define OK(call) CHECK((call) == cudaSuccess)

static int verdict(void) {
    puts(failures ? "wrong" : "ok");
    return failures != 0;
}
