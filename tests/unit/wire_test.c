// The protocol: what is refused, and that no sequence of requests harms the device.
#include "tests/unit/fake_program.h"
#include "tests/unit/harness.h"
#include "tracer/base/utf8.h"
#include "tracer/wire/link.h"

#include <sys/socket.h>
#include <unistd.h>

static const char *problem_with(WireRequest request) {
    static Error error;
    WireRequest decoded;
    return wire_decode(&request, sizeof request, &decoded, &error) ? "" : error.message;
}

TEST(a_malformed_packet_is_refused_with_the_reason) {
    WireRequest request = {.kind = REQUEST_launch, .function = "cudaLaunchKernel"};
    EXPECT_STRING(problem_with(request), "");
    Error error;
    EXPECT(!wire_decode(&request, sizeof request - 1, &request, &error));
    memset(request.launch.range, 'x', sizeof request.launch.range);
    EXPECT_CONTAINS(problem_with(request), "range name");
    memset(request.function, 'x', sizeof request.function);
    EXPECT_CONTAINS(problem_with(request), "names no function");
    EXPECT_CONTAINS(problem_with((WireRequest){.function = "\033[2J"}), "names no function");
    EXPECT_CONTAINS(problem_with((WireRequest){.kind = REQUEST_KIND_COUNT}), "no known kind");
    EXPECT_CONTAINS(problem_with((WireRequest){.backtrace = {.count = WIRE_FRAMES + 1}}),
                    "return addresses");
    EXPECT_CONTAINS(problem_with((WireRequest){.kind = REQUEST_copy, .copy = {.layout = 9}}),
                    "copy");
    EXPECT_CONTAINS(problem_with(WIRE_REQUEST(register_symbol, .kind = HOST_SYMBOL_KIND_COUNT)),
                    "symbol");
    EXPECT_CONTAINS(problem_with(WIRE_REQUEST(set_setting, .setting = SETTING_COUNT)), "setting");
    EXPECT_CONTAINS(problem_with(WIRE_REQUEST(get_setting, .setting = UINT64_MAX)), "setting");
}

static bool give_up(void *context) {
    (void)context;
    return false;
}

// A link from whose far end these requests have been sent. The far end is left in `far`.
static WireLink link_after(const WireRequest *requests, size_t count, int *peer) {
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
    for (size_t i = 0; i < count; i++)
        REQUIRE(send(ends[1], &requests[i], sizeof requests[i], 0) > 0);
    *peer = ends[1];
    return (WireLink){.socket = ends[0], .keep_waiting = give_up};
}

static LinkState state_after_command(WireRequest reply, size_t count) {
    int peer = -1;
    WireLink link = link_after(&reply, count, &peer);
    bool is_done = link_command(&link, (WireCommand){.kind = COMMAND_READ});
    EXPECT_EQUAL(is_done, link.state == LINK_OPEN && reply.ack.succeeded);
    close(peer);
    close(link.socket);
    return link.state;
}

TEST(a_command_accepts_only_an_acknowledgement) {
    EXPECT_EQUAL(state_after_command(WIRE_REQUEST(ack, true), 1), LINK_OPEN);
    EXPECT_EQUAL(state_after_command(WIRE_REQUEST(ack, false), 1), LINK_OPEN);
    EXPECT_EQUAL(state_after_command((WireRequest){.kind = REQUEST_device_reset}, 1), LINK_BROKEN);
    EXPECT_EQUAL(state_after_command((WireRequest){.kind = REQUEST_fatal_signal}, 1),
                 LINK_SIGNALLED);
    EXPECT_EQUAL(state_after_command((WireRequest){0}, 0), LINK_CLOSED);
}

TEST(a_program_that_never_reads_cannot_block_the_device) {
    int peer = -1;
    WireLink link = link_after(NULL, 0, &peer);
    while (link_command(&link, (WireCommand){.kind = COMMAND_RETURN}))
        continue;
    EXPECT_EQUAL(link.state, LINK_BROKEN);
    close(peer);
    close(link.socket);
}

TEST(a_signal_report_arrives_though_a_command_was_never_read) {
    int peer = -1;
    WireLink link = link_after(&WIRE_REQUEST(fatal_signal, .number = 11), 1, &peer);
    link_command(&link, (WireCommand){.kind = COMMAND_RETURN});
    close(peer);
    link_await_signal_report(&link);
    EXPECT_EQUAL(link.state, LINK_SIGNALLED);
    EXPECT_EQUAL(link.signal_report.fatal_signal.number, 11);
    close(link.socket);
}

static void expect_valid_reel(const Reel *reel) {
    for (size_t i = 0; i < reel->operations.count; i++)
        EXPECT(reel->operations.items[i].start_ns < reel->operations.items[i].end_ns);
    for (size_t i = 0; i < reel->findings.count; i++) {
        const char *message = reel->findings.items[i].message;
        EXPECT(utf8_is_valid(message, strlen(message)));
    }
    EXPECT_EQUAL(fake.is_stopped, reel->ending_message[0] != '\0');
}

// The stand-ins abort if the device oversteps an allocation or the window.
TEST(random_requests_never_break_the_contracts) {
    enum { RUNS = 300, STEPS = 400 };
    // Those that end most runs early are left to the last steps; those that do work come often.
    static const bool ENDS_RUN[REQUEST_KIND_COUNT] = {
        [REQUEST_ack] = true,         [REQUEST_fatal_signal] = true,
        [REQUEST_unsupported] = true, [REQUEST_register_module] = true,
        [REQUEST_lab_begin] = true,   [REQUEST_lab_end] = true,
        [REQUEST_lab_array] = true,   [REQUEST_lab_number] = true,
        [REQUEST_lab_answer] = true};
    static const uint8_t COMMON[] = {REQUEST_allocate, REQUEST_copy, REQUEST_memory_set,
                                     REQUEST_launch};
    static uint8_t script[STEPS * FAKE_STEP_BYTES];
    uint64_t seed = 1;
    size_t successes = 0;
    size_t operations = 0;
    for (size_t run = 0; run < RUNS; run++) {
        for (size_t i = 0; i < sizeof script; i++)
            script[i] = (uint8_t)harness_random(&seed);
        for (size_t step = 0; step < STEPS - 20; step++) {
            uint8_t *kind = &script[step * FAKE_STEP_BYTES];
            if (ENDS_RUN[*kind % REQUEST_KIND_COUNT] || *kind > 160)
                *kind = COMMON[*kind % COUNT_OF(COMMON)];
            // A wild launch is nearly always refused, which ends the run. Most get small words.
            for (size_t i = 2; *kind == REQUEST_launch && step % 8 && i < FAKE_STEP_BYTES; i++)
                kind[i] %= 3;
        }
        fake_start();
        successes += fake_play(script, sizeof script);
        operations += fake.reel->operations.count;
        expect_valid_reel(fake.reel);
        fake_end();
    }
    EXPECT_THAT(successes > 10 * RUNS && operations > RUNS,
                "the requests reach too little: %zu succeeded, with %zu operations", successes,
                operations);
}
