// A QTI 1.2 package, in the dialect that Canvas exports. With several versions, each question's
// variants make a group, from which a student gets one.
#include "quiz/formats/formats.h"
#include "quiz/formats/markup.h"
#include "tracer/base/map.h"
#include "tracer/base/utf8.h"

#include <archive.h>
#include <archive_entry.h>
#include <inttypes.h>
#include <stdlib.h>

#define XML_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define ASSESSMENT_NAME "assessment.xml"

static Phrase picture_name(const Question *question) {
    return phrase("%s.svg", markup_identifier(question).text);
}

static void add_field(Text *out, const char *label, const char *entry) {
    text_print(out,
               "<qtimetadatafield><fieldlabel>%s</fieldlabel><fieldentry>%s</fieldentry>"
               "</qtimetadatafield>",
               label, entry);
}

// Frees the HTML.
static void add_material(Text *out, Text *html) {
    text_print(out, "<material><mattext texttype=\"text/html\">");
    utf8_add_markup(out, html->bytes);
    text_print(out, "</mattext></material>");
    text_free(html);
}

static void add_response(Text *out, AnswerKind kind) {
    if (kind != ANSWER_KERNEL) {
        text_print(out,
                   "<response_str ident=\"response1\" rcardinality=\"Single\"><render_fib%s>"
                   "<response_label ident=\"answer1\"/></render_fib></response_str>",
                   kind == ANSWER_NUMBER ? " fibtype=\"Decimal\"" : "");
        return;
    }
    text_print(out, "<response_lid ident=\"response1\" rcardinality=\"Single\"><render_choice>");
    for (int side = 'A'; side <= 'B'; side++)
        text_print(out,
                   "<response_label ident=\"%c\"><material><mattext texttype=\"text/plain\">"
                   "Kernel %c</mattext></material></response_label>",
                   side, side);
    text_print(out, "</render_choice></response_lid>");
}

static void add_test(Text *out, const char *test, const char *value) {
    text_print(out, "<%s respident=\"response1\">%s</%s>", test, value, test);
}

// Canvas takes several tests side by side as alternatives, and knows an exact number by this form.
static void add_condition(Text *out, const Question *question) {
    AnswerKind kind = question->family->reader->kind;
    Phrase answer = question_answer(question);
    if (kind == ANSWER_KERNEL) {
        add_test(out, "varequal", answer.text);
    } else if (kind == ANSWER_LANES) {
        StringList spellings = markup_lane_spellings(question);
        for (size_t i = 0; i < spellings.count; i++)
            add_test(out, "varequal", spellings.items[i]);
        strings_free(&spellings);
    } else {
        text_print(out, "<or>");
        add_test(out, "varequal", answer.text);
        text_print(out, "<and>");
        add_test(out, "vargte", answer.text);
        add_test(out, "varlte", answer.text);
        text_print(out, "</and></or>");
    }
}

static void add_item(Text *out, const Question *question) {
    static const char *const TYPES[] = {[ANSWER_NUMBER] = "numerical_question",
                                        [ANSWER_LANES] = "short_answer_question",
                                        [ANSWER_KERNEL] = "multiple_choice_question"};
    AnswerKind kind = question->family->reader->kind;
    Text html = {0};
    text_print(out, "<item ident=\"%s\" title=\"%s\">\n<itemmetadata><qtimetadata>",
               markup_identifier(question).text, question->family->title);
    add_field(out, "question_type", TYPES[kind]);
    add_field(out, "points_possible", "1");
    text_print(out, "</qtimetadata></itemmetadata>\n<presentation>");
    markup_platform_question(&html, question, picture_name(question).text);
    add_material(out, &html);
    add_response(out, kind);
    text_print(out, "</presentation>\n<resprocessing><outcomes><decvar maxvalue=\"100\" "
                    "minvalue=\"0\" varname=\"SCORE\" vartype=\"Decimal\"/></outcomes>\n"
                    "<respcondition continue=\"Yes\"><conditionvar><other/></conditionvar>"
                    "<displayfeedback feedbacktype=\"Response\" linkrefid=\"general_fb\"/>"
                    "</respcondition>\n<respcondition continue=\"No\"><conditionvar>");
    add_condition(out, question);
    text_print(out, "</conditionvar><setvar action=\"Set\" varname=\"SCORE\">100</setvar>"
                    "</respcondition></resprocessing>\n"
                    "<itemfeedback ident=\"general_fb\"><flow_mat>");
    markup_platform_feedback(&html, question);
    add_material(out, &html);
    text_print(out, "</flow_mat></itemfeedback>\n</item>\n");
}

// Different quizzes must not share one, or an import may take them for the same.
static Phrase quiz_identifier(const Quiz *quiz) {
    uint64_t hash = 0;
    for (size_t i = 0; i < quiz_size(quiz); i++)
        hash = hash_bytes(hash, quiz->questions[i].source.bytes, quiz->questions[i].source.length);
    return phrase("quiz%016" PRIx64, hash);
}

static Text format_assessment(const Quiz *quiz) {
    Text out = {0};
    Phrase identifier = quiz_identifier(quiz);
    text_print(&out,
               XML_START "<questestinterop xmlns=\"http://www.imsglobal.org/xsd/ims_qtiasiv1p2\">\n"
                         "<assessment ident=\"%s\" title=\"",
               identifier.text);
    utf8_add_markup(&out, quiz->title);
    text_print(&out, "\">\n<section ident=\"root_section\">\n");
    for (uint32_t n = 0; n < quiz->question_count; n++) {
        if (quiz->version_count > 1)
            text_print(&out,
                       "<section ident=\"%s_%u\" title=\"Question %u\"><selection_ordering>"
                       "<selection><selection_number>1</selection_number><selection_extension>"
                       "<points_per_item>1</points_per_item></selection_extension></selection>"
                       "</selection_ordering>\n",
                       identifier.text, n + 1, n + 1);
        for (uint32_t version = 0; version < quiz->version_count; version++)
            add_item(&out, quiz_question(quiz, version, n));
        if (quiz->version_count > 1)
            text_print(&out, "</section>\n");
    }
    text_print(&out, "</section>\n</assessment>\n</questestinterop>\n");
    return out;
}

static Text format_manifest(const Quiz *quiz) {
    Text out = {0};
    Phrase identifier = quiz_identifier(quiz);
    text_print(&out,
               XML_START "<manifest xmlns=\"http://www.imsglobal.org/xsd/imscp_v1p1\" "
                         "identifier=\"%s_manifest\">\n<organizations/>\n<resources>\n"
                         "<resource identifier=\"%s\" type=\"imsqti_xmlv1p2\" "
                         "href=\"" ASSESSMENT_NAME "\"><file href=\"" ASSESSMENT_NAME
                         "\"/></resource>\n",
               identifier.text, identifier.text);
    for (size_t i = 0; i < quiz_size(quiz); i++) {
        Phrase name = picture_name(&quiz->questions[i]);
        if (quiz->questions[i].picture.height > 0)
            text_print(&out,
                       "<resource identifier=\"%s\" type=\"webcontent\" href=\"%s\">"
                       "<file href=\"%s\"/></resource>\n",
                       name.text, name.text, name.text);
    }
    text_print(&out, "</resources>\n</manifest>\n");
    return out;
}

static la_ssize_t collect(struct archive *archive, void *out, const void *bytes, size_t size) {
    (void)archive;
    text_add(out, bytes, size);
    return (la_ssize_t)size;
}

// Frees the contents. An entry has no time, so that the zip is the same whenever it is made.
static bool add_file(struct archive *zip, const char *name, Text contents) {
    enum { FILE_MODE = 0644 };
    struct archive_entry *entry = alloc_or_exit(archive_entry_new());
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | FILE_MODE);
    archive_entry_set_size(entry, (la_int64_t)contents.length);
    bool is_added = archive_write_header(zip, entry) == ARCHIVE_OK &&
                    archive_write_data(zip, contents.bytes, contents.length) >= 0;
    archive_entry_free(entry);
    text_free(&contents);
    return is_added;
}

bool quiz_format_qti(const Quiz *quiz, Text *out, Error *error) {
    struct archive *zip = alloc_or_exit(archive_write_new());
    archive_write_set_bytes_in_last_block(zip, 1);
    bool is_packed = archive_write_set_format_zip(zip) == ARCHIVE_OK &&
                     archive_write_zip_set_compression_store(zip) == ARCHIVE_OK &&
                     archive_write_open(zip, out, NULL, collect, NULL) == ARCHIVE_OK &&
                     add_file(zip, "imsmanifest.xml", format_manifest(quiz)) &&
                     add_file(zip, ASSESSMENT_NAME, format_assessment(quiz));
    for (size_t i = 0; is_packed && i < quiz_size(quiz); i++) {
        Text picture = {0};
        if (quiz->questions[i].picture.height == 0)
            continue;
        picture_write(&quiz->questions[i].picture, &picture);
        is_packed = add_file(zip, picture_name(&quiz->questions[i]).text, picture);
    }
    is_packed = (is_packed && archive_write_close(zip) == ARCHIVE_OK) ||
                error_set(error, "cannot pack the quiz: %s", archive_error_string(zip));
    archive_write_free(zip);
    return is_packed;
}
