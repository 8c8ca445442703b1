// leaderboard.html, to project or hand out. It has no script, and loads nothing.
#include "grader/class/leaderboard.h"

#include "tracer/base/utf8.h"

#include <math.h>

enum { MEDALS = 3 };

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'\">\n<style>\n"
    ":root{--ink:#1f2937;--faint:#55647a;--line:#e2e8f0;--band:#f1f5f9;--bar:#0072b2}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--ink:#e5eaf1;--faint:#9fadc0;"
    "--line:#283446;--band:#1a2434;--bar:#56b4e9;background:#0f1724}}\n"
    "body{font:clamp(14px,1.7vw,32px)/1.4 Inter,system-ui,sans-serif;color:var(--ink);"
    "max-width:60em;margin:1.5em auto;padding:0 1em;print-color-adjust:exact}\n"
    "h1{font-size:1.9em;margin:0}p,th,h1 span,.landmark{color:var(--faint);font-weight:400}\n"
    "p{margin:.3em 0 1em}table+p{font-size:.75em;margin-top:1.2em}\n"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th{font-size:.75em}td,th{padding:.3em .6em;border-bottom:1px solid var(--line);"
    "text-align:right;white-space:nowrap}\n"
    "tr>:first-child{width:2em;text-align:center}\n"
    "tr>:nth-child(2){text-align:left;white-space:normal;overflow:hidden;overflow-wrap:anywhere}\n"
    "tr>:nth-child(4){width:20%}@media (max-width:600px){tr>:nth-child(4){display:none}}\n"
    "td i{display:block;height:.75em;min-width:3px;border-radius:.2em;background:var(--bar)}\n"
    "td b{display:inline-block;width:1.7em;line-height:1.7em;border-radius:50%;color:#1f2937}\n"
    ".place1,.place2,.place3{font-weight:600}\n"
    ".place1 b{background:#f5c542}.place2 b{background:#cbd5e1}.place3 b{background:#e5a872}\n"
    ".landmark{background:var(--band);font-style:italic}.landmark i{background:#94a3b8}\n"
    "</style>\n";

// A bar is as long as a speed, so the best has the longest.
static void add_row(Text *page, const Board *board, const BoardRow *row) {
    double share = fmax(1, (double)board->rows.items[0].figure) / fmax(1, (double)row->figure);
    if (!row->student)
        text_print(page, "<tr class=\"landmark\"><td>");
    else if (row->rank <= MEDALS)
        text_print(page, "<tr class=\"place%zu\"><td><b>%zu</b>", row->rank, row->rank);
    else
        text_print(page, "<tr><td>%zu", row->rank);
    text_print(page, "<td><bdi>");
    utf8_add_markup(page, row->name.text);
    text_print(page, "</bdi><td>%s<td><i style=\"width:%.1f%%\"></i>",
               format_count(row->figure).text, 100 * share);
    double gain = board_gain(board, row);
    if (board->starter)
        text_print(page, "<td>%s", gain > 0 ? phrase("%.1f&times;", gain).text : "");
    text_print(page, "\n");
}

static void add_table(Text *page, const Lab *lab, const Board *board) {
    text_print(page, "<table><tr><th>Rank<th>Name<th>%s<th>%s\n", ranking_heading(lab).text,
               board->starter ? "<th>Gain on the starter" : "");
    for (size_t i = 0; i < board->rows.count; i++)
        add_row(page, board, &board->rows.items[i]);
    text_print(page, "</table>\n");
}

bool leaderboard_write_page(const Class *class, const Board *board, Error *error) {
    const Lab *lab = class->lab;
    Text page = {0}, title = {0};
    utf8_add_markup(&title, lab->title);
    text_print(&page,
               "%s<title>%s: leaderboard</title>\n<h1>%s <span>leaderboard</span></h1>\n"
               "<p>%zu of %s ranked, all on the same inputs.</p>\n",
               HEAD, text_string(&title), text_string(&title), board->ranked,
               format_plural(class->students.count, "submission").text);
    if (board->ranked > 0)
        add_table(&page, lab, board);
    text_print(&page, "<p>A submission is ranked if every case is right and has no error. Your "
                      "feedback has your name here and your figure, which is for the case &ldquo;");
    utf8_add_markup(&page, lab->cases.items[lab->leaderboard.case_index].name);
    text_print(&page, "&rdquo;, compiled with ");
    utf8_add_markup(&page, text_string(&class->compiler_name));
    text_print(&page, ".</p>\n");
    bool is_written =
        folder_write(class->folder, LEADERBOARD_PAGE_FILE, page.bytes, page.length, error);
    text_free(&title);
    text_free(&page);
    return is_written;
}
