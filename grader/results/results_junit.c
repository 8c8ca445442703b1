// JUnit's XML, which CI services show: a test case for each criterion.
#include "grader/results/results.h"
#include "tracer/base/utf8.h"

#include <stdlib.h>

static void add_attribute(Text *xml, const char *name, const char *value) {
    text_print(xml, " %s=\"", name);
    utf8_add_markup(xml, value);
    text_print(xml, "\"");
}

// A missed bonus must not fail a build.
static bool is_skipped(const Mark *mark) {
    return mark->is_pending || (mark->deduction && mark->criterion->is_bonus);
}

static void add_case(Text *xml, const Grade *grade, const Mark *mark) {
    text_print(xml, "    <testcase");
    add_attribute(xml, "classname", grade->lab->name);
    add_attribute(xml, "name", mark->criterion->name);
    text_print(xml, " time=\"0\">\n");
    if (is_skipped(mark)) {
        text_print(xml, "      <skipped");
        add_attribute(xml, "message", mark->summary);
        text_print(xml, "/>\n");
    } else if (mark->deduction) {
        char *feedback = results_text_of_mark(grade, mark);
        text_print(xml, "      <failure");
        add_attribute(xml, "type", deduction_name(mark->deduction));
        add_attribute(xml, "message", mark->summary);
        text_print(xml, ">");
        utf8_add_markup(xml, feedback);
        text_print(xml, "</failure>\n");
        free(feedback);
    }
    text_print(xml, "      <system-out>%s / %s</system-out>\n    </testcase>\n",
               mark_score_text(mark).text, mark_points_text(mark).text);
}

void results_print_junit(FILE *out, const Grade *grade) {
    const Lab *lab = grade->lab;
    size_t failures = 0;
    for (size_t i = 0; i < lab->criteria.count; i++)
        failures += grade->marks[i].deduction != DEDUCTION_NONE && !is_skipped(&grade->marks[i]);
    Text xml = {0};
    text_print(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    add_attribute(&xml, "name", lab->name);
    text_print(&xml,
               " tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"0\">\n    <properties>\n"
               "      <property name=\"score\" value=\"%g\"/>\n"
               "      <property name=\"max_score\" value=\"%g\"/>\n",
               lab->criteria.count, failures, grade->score, lab_points(lab));
    if (results_pending_points(grade) > 0)
        text_print(&xml, "      <property name=\"pending_points\" value=\"%g\"/>\n",
                   results_pending_points(grade));
    text_print(&xml, "    </properties>\n");
    for (size_t i = 0; i < lab->criteria.count; i++)
        add_case(&xml, grade, &grade->marks[i]);
    fprintf(out, "%s  </testsuite>\n</testsuites>\n", text_string(&xml));
    text_free(&xml);
}
