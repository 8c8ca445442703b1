// The arrays view, for real recordings: its captions, its pixels, its picks and its zoom.
#include "tests/unit/frames.h"
#include "tests/unit/harness.h"
#include "tests/unit/traced.h"
#include "viz/draw/raster.h"
#include "viz/draw/svg.h"
#include "viz/views/arrays.h"

#include <stdlib.h>
#include <string.h>

#define PROGRAM "tests/programs/viewer/arrays.cu"

static Player player;
static Text answer;
static Error error;

__attribute__((destructor)) static void close_last_player(void) {
    player_close(&player);
}

static void open_player(const Reel *reel) {
    ViewOptions options = view_options_default(reel, "one");
    options.view = "arrays";
    options.width = 1280;
    options.height = 720;
    player_close(&player);
    REQUIRE(player_open(&player, &options, false, &error));
    player.controls.interactive = true;
    player_build(&player);
}

// Presses keys, whose names are separated by spaces, and lets each move finish.
static void press(const char *keys) {
    for (; *keys; keys += strcspn(keys, " "), keys += *keys == ' ') {
        player_press(&player, phrase("%.*s", (int)strcspn(keys, " "), keys).text);
        player_tick(&player, MOVE_SECONDS);
        player_build(&player);
    }
}

static bool shows(const char *text) {
    return frame_find_text(&player.scene, text) != NULL;
}

static const char *description(void) {
    answer.length = 0;
    player_describe(&player, &answer);
    return answer.bytes;
}

static Point cell_center(uint32_t array, uint32_t row, uint32_t column) {
    const ArraysState *state = player.cursors->view_state;
    return box_center(cell_box(&state->set.arrays[array], state->panels[array].cells, row, column));
}

static Color color_at(Point at) {
    Canvas canvas = {0};
    raster_paint(&canvas, &player.scene);
    Color color = canvas.pixels[(int)(at.y * player.scene.scale) * canvas.width +
                                (int)(at.x * player.scene.scale)];
    free(canvas.pixels);
    return color;
}

static void click(Point at) {
    player_button(&player, at, true);
    player_button(&player, at, false);
    player_build(&player);
}

TEST(tiles_move_across_their_matrices) {
    open_player(traced(PROGRAM, "p64"));
    press("b");
    EXPECT_CONTAINS(description(), "copies A[48..63][0..15] into As and B[0..15][48..63] into Bs.");
    press("Right Right Right");
    EXPECT_CONTAINS(
        description(),
        "The block holds A[48..63][16..31] and B[16..31][48..63], and reads each value 16 times.");
    EXPECT(color_at(cell_center(2, 55, 55)) == THEME_LIGHT.paper);
    press("End");
    EXPECT_CONTAINS(description(), "The block writes C[48..63][48..63].");
    EXPECT(color_at(cell_center(2, 55, 55)) != THEME_LIGHT.paper);
}

TEST(a_picked_thread_marks_what_it_has_used_so_far) {
    open_player(traced(PROGRAM, "p64"));
    press("Right");
    cursor_pick_thread(player.cursors, 3 * 16 + 5);
    player_build(&player);
    EXPECT(color_at(cell_center(0, 3, 10)) == THEME_LIGHT.mark);
    EXPECT(color_at(cell_center(0, 3, 20)) != THEME_LIGHT.mark);
    EXPECT(color_at(cell_center(1, 10, 5)) == THEME_LIGHT.mark);
    EXPECT(shows("C[3][5]"));
    press("Escape End");
    click(cell_center(2, 9, 2));
    EXPECT(color_at(cell_center(0, 9, 60)) == THEME_LIGHT.mark);
    EXPECT(color_at(cell_center(0, 3, 10)) != THEME_LIGHT.mark);
}

TEST(a_picked_field_marks_its_sources_and_not_all_that_its_thread_read) {
    open_player(traced(PROGRAM, "s32"));
    press("g o u t [ 4 ] . y Return");
    const ArraySet *set = arrays_at_cursor(player.cursors, false);
    EXPECT_STRING(ARRAYS_VIEW.picked_cell_name(player.cursors).text, "out[4].y");
    EXPECT(shows("32, shared, .y") && shows("sources of out[4].y"));
    REQUIRE(set->arrays[0].sources.count == 1);
    EXPECT_EQUAL(set->arrays[0].sources.items[0], 6);
    for (uint32_t i = 0; i < set->count; i++)
        if (shown_array_is_shared(&set->arrays[i]))
            EXPECT_EQUAL(arrays_most_reads(&set->arrays[i]), 1);
}

TEST(a_cell_tells_its_value_its_writer_and_its_reads) {
    open_player(traced(PROGRAM, "p64"));
    player_point(&player, cell_center(0, 40, 2));
    player_build(&player);
    EXPECT(shows(phrase("A[40][2] (index 2562) = %d.0", 2562 * 7 % 11).text));
    EXPECT(shows("4 times"));
    player_point(&player, cell_center(2, 35, 21));
    player_build(&player);
    EXPECT(shows("thread 53 (5, 3) of block 9 (1, 2)"));
    player_point(&player, cell_center(3, 2, 7));
    player_build(&player);
    EXPECT(shows("from A[2][7]"));
    click(cell_center(3, 2, 7));
    EXPECT_CONTAINS(description(), "As[2][7]");
    EXPECT(ARRAYS_VIEW.pick_cell(player.cursors, "C[35][21]", &error));
    EXPECT_STRING(ARRAYS_VIEW.picked_cell_name(player.cursors).text, "C[2261]");
    EXPECT(!ARRAYS_VIEW.pick_cell(player.cursors, "C[35][64]", &error));
    EXPECT_CONTAINS(error.message, "the last is C[63][63]");
}

TEST(one_nan_among_half_a_million_cells_shows_and_zooms_to_its_number) {
    Reel *reel = trace_with(PROGRAM, "n1024", (RecorderOptions){MIB(4), .keeps_contents = true});
    open_player(reel);
    EXPECT(shows("Reduced to samples: out") && shows("1 NaN") && shows("512 unwritten"));
    EXPECT_CONTAINS(description(), "leaves 1 NaN in out, at out[257][21]");
    size_t pixels = 0;
    for (size_t i = 0; i < player.scene.pixels.count; i++)
        pixels += player.scene.pixels.items[i] == THEME_LIGHT.not_a_number;
    EXPECT_EQUAL(pixels, 1);
    press("+ + + + + + + + + + + + + + +");
    EXPECT(color_at(cell_center(0, 257, 21)) != THEME_LIGHT.paper);
    Point at = cell_center(0, 256, 21);
    EXPECT_STRING(frame_text_in(&player.scene, box_inset((Box){at.x, at.y, 0, 0}, -40)),
                  "262165.0");
    player_close(&player);
    player = (Player){0};
    reel_free(reel);
}

TEST(three_bytes_are_a_colour) {
    open_player(traced(PROGRAM, "c64"));
    EXPECT_EQUAL(color_at(cell_center(0, 40, 32)), 0xffff8000);
    EXPECT_EQUAL(color_at(cell_center(1, 40, 32)), 0xff0080ff);
    Text svg = {0};
    svg_document(&svg, &player.scene, "");
    EXPECT_CONTAINS(svg.bytes, "data:image/png;base64,iVBORw0KGgo");
    text_free(&svg);
}

TEST(a_shape_can_be_set_if_it_fits) {
    open_player(traced(PROGRAM, "a512"));
    EXPECT_CONTAINS(description(), "reads in[0..63], and writes out[0..63].");
    press("# o u t = 1 6 x 3 2 Return");
    EXPECT_CONTAINS(description(), "writes out[0..1][0..31].");
    press("# o u t = 1 7 x 3 2 Return");
    EXPECT(shows("has 512 elements of 4 bytes, which do not make 17x32"));
    press("m m");
    EXPECT(shows("in: 1 to 2 times"));
}

TEST(each_array_has_its_own_scale_of_reads) {
    open_player(traced(PROGRAM, "p64"));
    press("m m");
    EXPECT(shows("A: 1 to 4 times") && shows("B: 1 to 4 times"));
}

TEST(a_reel_without_contents_shows_what_its_block_uses) {
    Reel *reel = trace_with(PROGRAM, "p64", (RecorderOptions){.budget_bytes = MIB(4)});
    open_player(reel);
    EXPECT(shows("holds no whole arrays"));
    EXPECT_CONTAINS(description(), "copies A[0..15][0..15] into As");
    EXPECT(color_at(cell_center(0, 40, 40)) == THEME_LIGHT.panel);
    EXPECT(color_at(cell_center(0, 8, 40)) != THEME_LIGHT.panel);
    player_close(&player);
    player = (Player){0};
    reel_free(reel);
}
