// NVTX ranges, whose names label launches.
//
// Our own NVTX header calls the warpreel_range functions. The toolkit's is header-only: it looks
// for a tool's entry point at link time, and lets the tool fill in tables of callbacks.
#include "tracer/base/bounds.h"
#include "tracer/host/runtime/runtime.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

// Pushed ranges nest within a thread. Those past LIMIT_NAMED_RANGES are only counted.
static _Thread_local char pushed[LIMIT_NAMED_RANGES][WIRE_RANGE_BYTES];
static _Thread_local int depth;

// Started ranges belong to the process, and end in any order. The newest is last.
static pthread_mutex_t started_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    unsigned long long id;
    char name[WIRE_RANGE_BYTES];
} started[LIMIT_NAMED_RANGES];
static size_t started_count;
static unsigned long long last_id;

static void set_name(char *to, const char *name) {
    snprintf(to, WIRE_RANGE_BYTES, "%s", name ? name : "");
}

int warpreel_range_push(const char *name) {
    if (depth < LIMIT_NAMED_RANGES)
        set_name(pushed[depth], name);
    return depth++;
}

int warpreel_range_pop(void) {
    return depth > 0 ? --depth : -1;
}

static void remove_started(size_t index) {
    started_count--;
    memmove(&started[index], &started[index + 1], (started_count - index) * sizeof started[0]);
}

unsigned long long warpreel_range_start(const char *name) {
    pthread_mutex_lock(&started_lock);
    if (started_count == LIMIT_NAMED_RANGES)
        remove_started(0);
    unsigned long long id = ++last_id;
    started[started_count].id = id;
    set_name(started[started_count++].name, name);
    pthread_mutex_unlock(&started_lock);
    return id;
}

void warpreel_range_end(unsigned long long id) {
    pthread_mutex_lock(&started_lock);
    for (size_t i = 0; i < started_count; i++)
        if (started[i].id == id)
            remove_started(i);
    pthread_mutex_unlock(&started_lock);
}

// The innermost pushed range that has a name, or else the newest started one.
void warpreel_current_range(char name[WIRE_RANGE_BYTES]) {
    name[0] = '\0';
    for (int i = depth < LIMIT_NAMED_RANGES ? depth : LIMIT_NAMED_RANGES; i > 0 && !name[0]; i--)
        set_name(name, pushed[i - 1]);
    pthread_mutex_lock(&started_lock);
    if (!name[0] && started_count > 0)
        set_name(name, started[started_count - 1].name);
    pthread_mutex_unlock(&started_lock);
}

// The layout of nvtxEventAttributes_t.
typedef struct {
    uint32_t version_size_category_and_color[4];
    uint64_t payload_type_and_value[2];
    int32_t message_type;
    const void *message; // a registered string's handle is our copy of its text
} NvtxAttributes;

enum { MESSAGE_ASCII = 1, MESSAGE_WIDE, MESSAGE_REGISTERED };

static const char *narrow(const wchar_t *wide) {
    static _Thread_local char name[WIRE_RANGE_BYTES];
    size_t length = 0;
    for (; wide && wide[length] && length + 1 < sizeof name; length++)
        name[length] = (char)(wide[length] > 0 && wide[length] <= '~' ? wide[length] : '?');
    name[length] = '\0';
    return name;
}

// A domain's handle is its name. Thrust and CUB wrap every call in a range of their own domain,
// which would hide the user's.
static const char *message(const char *domain, const NvtxAttributes *attributes) {
    if (!attributes || (domain && strcmp(domain, "CCCL") == 0))
        return NULL;
    if (attributes->message_type == MESSAGE_WIDE)
        return narrow(attributes->message);
    bool is_text =
        attributes->message_type == MESSAGE_ASCII || attributes->message_type == MESSAGE_REGISTERED;
    return is_text ? attributes->message : NULL;
}

static int push_in_domain(const char *domain, const NvtxAttributes *attributes) {
    return warpreel_range_push(message(domain, attributes));
}

static int push_attributes(const NvtxAttributes *attributes) {
    return push_in_domain(NULL, attributes);
}

static int push_wide(const wchar_t *name) {
    return warpreel_range_push(narrow(name));
}

static int pop_in_domain(const char *domain) {
    (void)domain;
    return warpreel_range_pop();
}

static unsigned long long start_in_domain(const char *domain, const NvtxAttributes *attributes) {
    return warpreel_range_start(message(domain, attributes));
}

static unsigned long long start_attributes(const NvtxAttributes *attributes) {
    return start_in_domain(NULL, attributes);
}

static unsigned long long start_wide(const wchar_t *name) {
    return warpreel_range_start(narrow(name));
}

static void end_in_domain(const char *domain, unsigned long long id) {
    (void)domain;
    warpreel_range_end(id);
}

// Handles last as long as the process.
static char *register_string(const char *domain, const char *text) {
    (void)domain;
    return text ? strdup(text) : NULL;
}

static char *register_wide_string(const char *domain, const wchar_t *text) {
    return register_string(domain, narrow(text));
}

static char *create_domain(const char *name) {
    return register_string(NULL, name);
}

typedef void (*NvtxCallback)(void);

typedef struct {
    size_t size;
    int (*find_table)(int module, NvtxCallback ***slots, unsigned *count);
} NvtxCallbackTables;

enum { EXPORT_CALLBACKS = 1, MODULE_CORE = 1, MODULE_DOMAINS = 5 };

// The numbers are NVTX's. It makes every other call do nothing.
static const struct {
    int module;
    unsigned slot;
    NvtxCallback callback;
} CALLBACKS[] = {
    {MODULE_CORE, 4, (NvtxCallback)start_attributes},
    {MODULE_CORE, 5, (NvtxCallback)warpreel_range_start},
    {MODULE_CORE, 6, (NvtxCallback)start_wide},
    {MODULE_CORE, 7, (NvtxCallback)warpreel_range_end},
    {MODULE_CORE, 8, (NvtxCallback)push_attributes},
    {MODULE_CORE, 9, (NvtxCallback)warpreel_range_push},
    {MODULE_CORE, 10, (NvtxCallback)push_wide},
    {MODULE_CORE, 11, (NvtxCallback)warpreel_range_pop},
    {MODULE_DOMAINS, 2, (NvtxCallback)start_in_domain},
    {MODULE_DOMAINS, 3, (NvtxCallback)end_in_domain},
    {MODULE_DOMAINS, 4, (NvtxCallback)push_in_domain},
    {MODULE_DOMAINS, 5, (NvtxCallback)pop_in_domain},
    {MODULE_DOMAINS, 10, (NvtxCallback)register_string},
    {MODULE_DOMAINS, 11, (NvtxCallback)register_wide_string},
    {MODULE_DOMAINS, 12, (NvtxCallback)create_domain},
};

static int inject(const void *(*find_export)(uint32_t id)) {
    const NvtxCallbackTables *tables = find_export(EXPORT_CALLBACKS);
    for (size_t i = 0; tables && i < sizeof CALLBACKS / sizeof CALLBACKS[0]; i++) {
        NvtxCallback **slots = NULL;
        unsigned count = 0;
        if (tables->find_table(CALLBACKS[i].module, &slots, &count) && CALLBACKS[i].slot < count)
            *slots[CALLBACKS[i].slot] = CALLBACKS[i].callback;
    }
    return tables != NULL;
}

__typeof__(inject) *InitializeInjectionNvtx2_fnptr = inject;
