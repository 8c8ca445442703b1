// The note above a view that says what the recording left out, and why.
#include "viz/frame/panels.h"

static void describe_block_omissions(Text *out, const ViewCursor *cursor) {
    const BlockRecording *recording = cursor->recording;
    uint64_t blocks = dim3_volume(recording->launch->grid);
    if (recording->launch->blocks.count < blocks)
        text_print(
            out, "%s of %s recorded%s. ", format_count(recording->launch->blocks.count).text,
            format_plural(blocks, "block").text,
            recording->launch->outcome || recording->launch->sampled_blocks ? "" : ", all counted");
    if (recording->block.events_omitted)
        text_print(out, "The recording of this block stops %s short, in step %u. ",
                   format_plural(recording->block.events_omitted, "event").text,
                   recording_event(recording, recording->length - 1)->step);
}

static void describe_sample(Text *out, const Reel *reel, const ReelLaunch *launch) {
    if (launch && launch->sampled_blocks > 0)
        text_print(out, "Results are incomplete: --sample %s %s of %s%s. ",
                   launch->outcome ? "chose" : "ran", format_count(launch->sampled_blocks).text,
                   format_plural(dim3_volume(launch->grid), "block").text,
                   launch->outcome ? "" : ", and the launch's counts and time are scaled");
    else if (reel_is_sampled(reel))
        text_print(out, "Results are incomplete: --sample skipped blocks of some launches, whose "
                        "counts and times are scaled. ");
    if (launch && launch->follows_incomplete)
        text_print(out, "This launch's counts and time are unreliable: its path may depend on "
                        "incomplete data. ");
    else if (!launch && reel_follows_incomplete(reel))
        text_print(out, "Some are unreliable: a launch's path may depend on incomplete data. ");
}

static void describe_omissions(Text *out, const ViewCursor *cursor) {
    static const char *const OUTCOMES[LAUNCH_OUTCOME_COUNT] = {
        [LAUNCH_COMPLETED] = "",
        [LAUNCH_FAULTED] = "A fault stopped this launch. ",
        [LAUNCH_HUNG] = "This launch did not finish. ",
        [LAUNCH_INTERRUPTED] = "This launch was interrupted. ",
        [LAUNCH_UNSUPPORTED] = "This launch met something that warpreel lacks. ",
        [LAUNCH_ABANDONED] = "This launch stopped, perhaps because of incomplete data. ",
    };
    static const char *const ENDINGS[ENDING_COUNT] = {
        [ENDING_EXITED] = "",
        [ENDING_CRASHED] = "The program crashed. ",
        [ENDING_INTERRUPTED] = "The run was interrupted. ",
        [ENDING_TIMED_OUT] = "The run timed out. ",
        [ENDING_REFUSED] = "The run was cut short. ",
    };
    const Reel *reel = cursor->reel;
    const ReelLaunch *launch =
        cursor->launch == REEL_NONE ? NULL : &reel->launches.items[cursor->launch];
    text_print(out, "%s",
               launch && launch->outcome ? OUTCOMES[launch->outcome] : ENDINGS[reel->ending]);
    describe_sample(out, reel, cursor->view->needs_launch ? launch : NULL);
    bool shows_launch = launch && cursor->view->needs_launch && !cursor->view->shows_time;
    if (shows_launch && recorded_launch(reel, cursor->launch) != launch)
        text_print(out, "Not recorded: launch %u, which it repeats, is shown. ", launch->repeats);
    if (shows_launch && cursor->recording)
        describe_block_omissions(out, cursor);
    if (cursor->view->describe_omissions)
        cursor->view->describe_omissions(out, cursor);
    if (shows_launch && cursor_profile(cursor)->lines_omitted)
        text_print(out, "Costs by line were not kept. ");
}

void draw_omissions(const DrawContext *context, Box *box) {
    Text text = {0};
    describe_omissions(&text, context->cursor);
    TextStyle style = muted_style(context, 11.5, ALIGN_LEFT, box->width);
    uint32_t lines =
        scene_paragraph(context->scene, (Point){box->x, box->y + 6}, style, 3, text_string(&text));
    box_cut_top(box, lines * style.size * LINE_SPACING + (lines ? 4 : 0));
    text_free(&text);
}
