// Random programs of streams, against a happens-before relation that is worked out by brute force.
#include "tests/unit/fake_program.h"
#include "tests/unit/harness.h"

enum { PROGRAMS = 300, STEPS = 120, BYTES = 1024, STREAMS = 6, EVENTS = 3, NONE = -1 };

// Every call in a stream is a node, with the set of all nodes that come before it.
typedef struct {
    bool follows[STEPS];
    bool reads[BYTES], writes[BYTES];
    int stream;
} Node;

// Stream 0 is the default stream, and the last two are non-blocking.
static struct {
    Node nodes[STEPS];
    int count;
    bool awaited[STEPS];
    int record[EVENTS]; // the node of its latest record, or NONE
    uint64_t streams[STREAMS], events[EVENTS], memory, seed;
} model;

static uint64_t pick(uint64_t count) {
    return harness_random(&model.seed) % count;
}

static bool is_blocking(int stream) {
    return stream < STREAMS - 2;
}

static void add_with_past(bool *set, int node) {
    for (int i = 0; node != NONE && i <= node; i++)
        set[i] |= i == node || model.nodes[node].follows[i];
}

static Node *add_node(int stream) {
    Node *node = &model.nodes[model.count];
    node->stream = stream;
    for (int i = 0; i < model.count; i++) {
        int other = model.nodes[i].stream;
        if (model.awaited[i] || other == stream || (other == 0 && is_blocking(stream)) ||
            (stream == 0 && is_blocking(other)))
            add_with_past(node->follows, i);
    }
    model.count++;
    return node;
}

static void await_stream(int stream) {
    for (int i = 0; i < model.count; i++)
        if (model.nodes[i].stream == stream || (stream == 0 && is_blocking(model.nodes[i].stream)))
            add_with_past(model.awaited, i);
}

static bool races(const Node *node) {
    for (const Node *other = model.nodes; other < node; other++)
        for (size_t i = 0; i < BYTES && !node->follows[other - model.nodes]; i++)
            if ((node->writes[i] && (other->reads[i] || other->writes[i])) ||
                (node->reads[i] && other->writes[i]))
                return true;
    return false;
}

static WireEndpoint pick_rows(bool *touched, uint64_t width, uint64_t height) {
    uint64_t pitch = width + pick(100), start = pick(BYTES - (height - 1) * pitch - width + 1);
    for (uint64_t i = 0; i < width * height; i++)
        touched[start + i / width * pitch + i % width] = true;
    return (WireEndpoint){.handle = model.memory + start, .pitch = pitch};
}

static uint64_t times_seen(void) {
    uint64_t count = 0;
    for (size_t i = 0; i < fake.reel->findings.count; i++)
        count += fake.reel->findings.items[i].count;
    return count;
}

// A copy on the device, or a blocking one to the host. Returns whether it races.
static bool check_copy(int stream) {
    Node *node = add_node(stream);
    bool is_download = pick(6) == 0;
    WireCopy copy = {.layout = COPY_BYTES,
                     .width = 1 + pick(pick(8) ? 6 : 140),
                     .height = 1 + pick(4),
                     .depth = 1,
                     .direction = cudaMemcpyDefault,
                     .stream = model.streams[stream],
                     .is_async = !is_download};
    copy.from = pick_rows(node->reads, copy.width, copy.height);
    copy.to = is_download ? (WireEndpoint){.handle = FAKE_DATA, .pitch = copy.width}
                          : pick_rows(node->writes, copy.width, copy.height);
    uint64_t before = times_seen();
    WireRequest request = {REQUEST_copy, .backtrace = {1, {(uint32_t)model.count}}, .copy = copy};
    REQUIRE(fake_call(request) == cudaSuccess);
    REQUIRE((times_seen() > before) == races(node));
    if (is_download)
        await_stream(stream);
    return races(node);
}

static void make_wait(int stream, uint64_t event) {
    WireHandle in = model.streams[stream], on = model.events[event];
    uint64_t choice = pick(20);
    if (choice < 8) {
        FAKE_CALL(event_record, in, on);
        model.record[event] = (int)(add_node(stream) - model.nodes);
    } else if (choice < 16) {
        FAKE_CALL(stream_wait_event, in, on);
        add_with_past(add_node(stream)->follows, model.record[event]);
    } else if (choice == 16) {
        FAKE_CALL(stream_synchronize, in);
        await_stream(stream);
    } else if (choice == 17) {
        FAKE_CALL(event_synchronize, on);
        add_with_past(model.awaited, model.record[event]);
    } else if (choice == 18 && FAKE_CALL(stream_query, in) == cudaSuccess) {
        await_stream(stream);
    } else if (choice == 19 && FAKE_CALL(event_query, on) == cudaSuccess) {
        add_with_past(model.awaited, model.record[event]);
    }
}

static void start_program(uint64_t seed) {
    fake_start();
    memset(&model, 0, sizeof model);
    model.seed = seed;
    FAKE_CALL(allocate, .result = FAKE_RESULT, .size = BYTES, .type = cudaMemoryTypeDevice);
    model.memory = fake_word(FAKE_RESULT);
    for (int i = 1; i < STREAMS; i++) {
        FAKE_CALL(stream_create, FAKE_RESULT, .flags = is_blocking(i) ? 0 : cudaStreamNonBlocking);
        model.streams[i] = fake_word(FAKE_RESULT);
    }
    for (int i = 0; i < EVENTS; i++) {
        FAKE_CALL(event_create, .result = FAKE_RESULT);
        model.events[i] = fake_word(FAKE_RESULT);
        model.record[i] = NONE;
    }
}

TEST(a_copy_is_reported_if_and_only_if_it_races) {
    uint64_t copies = 0, racing = 0;
    for (uint64_t seed = 1; seed <= PROGRAMS; seed++) {
        start_program(seed);
        for (int step = 0; step < STEPS; step++) {
            int stream = (int)pick(STREAMS);
            bool is_copy = pick(4) <= seed % 3;
            copies += is_copy;
            if (is_copy)
                racing += check_copy(stream);
            else
                make_wait(stream, pick(EVENTS));
        }
        fake_end();
    }
    EXPECT_THAT(racing > copies / 10 && racing < copies * 9 / 10, "both verdicts are common");
}
