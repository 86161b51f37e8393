// A systrace report: a web page with the viewer's code, and the recording in scripts of its own.
#include <strings.h>

#include "importers/text/scan.h"
#include "importers/text/sections.h"
#include "importers/text/text_import.h"

typedef enum {
  IN_PAGE,
  IN_SECTION,
  IN_PACKED_SECTION,  // Gzipped, in base64.
  IN_STRING,          // The oldest reports have one JavaScript string.
} Place;

typedef struct {
  Sections sections;
  Place place;
  uint64_t offset;  // Of the window.
  bool has_data;
} Page;

static const struct {
  const char *text;
  Place place;
} openings[] = {
    {"<script class=\"trace-data\" type=\"application/text\">", IN_SECTION},
    {"<script id=\"viewer-data\" type=\"text/plain\">", IN_PACKED_SECTION},
    {"var linuxPerfData = \"\\", IN_STRING},
};

static bool starts_in_any_case(Text text, const char *prefix) {
  return text.length >= strlen(prefix) && strncasecmp(text.data, prefix, strlen(prefix)) == 0;
}

// The data comes after megabytes of viewer, so only the title tells a report from another page.
static Match recognise(Text start) {
  start = text_trim(start);
  if (!starts_in_any_case(start, "<!doctype html") && !starts_in_any_case(start, "<html")) {
    return MATCH_NONE;
  }
  bool is_sure = text_contains(start, TEXT("<title>Android System Trace"));
  for (size_t i = 0; i < COUNT_OF(openings); i++) {
    is_sure |= text_contains(start, text_of(openings[i].text));
  }
  return is_sure ? MATCH_SURE : MATCH_POSSIBLE;
}

// Each of these takes whole lines, or the end of the file, and gives what follows its own place.

static bool take_opening(Page *page, Text *rest, bool (*take)(Text *, Text)) {
  for (size_t i = 0; i < COUNT_OF(openings); i++) {
    if (!take(rest, text_of(openings[i].text))) continue;
    page->place = openings[i].place;
    return page->has_data = true;
  }
  return false;
}

// The viewer's code may quote an opening, but not at the start or the end of a line.
static Text read_page(Page *page, Text rest) {
  skip_spaces(&rest);
  if (take_opening(page, &rest, take_prefix)) return rest;
  Text line = text_trim(text_cut(&rest, '\n'));
  take_opening(page, &line, drop_suffix);
  return rest;
}

static Text read_section(Page *page, Text rest) {
  Text content;
  bool ends = text_split(rest, TEXT("</script>"), &content, &rest);
  if (page->place == IN_PACKED_SECTION) {
    sections_read_packed(&page->sections, content);
  } else {
    sections_read(&page->sections, content);
  }
  if (!ends) return rest;
  sections_end(&page->sections, false);
  page->place = IN_PAGE;
  return rest;
}

// systrace escaped nothing in the string but the line ends, and some tools unescape those.
static Text read_string(Page *page, Text rest) {
  bool is_whole = text_contains(rest, TEXT("\n"));
  Text line = text_trim(text_cut(&rest, '\n'));
  if (text_equal(line, TEXT("</script>"))) line = TEXT("\";");
  bool is_last = drop_suffix(&line, TEXT("\";")), goes_on = drop_suffix(&line, TEXT("\\"));
  bool breaks = drop_suffix(&line, TEXT("\\n")) || (is_whole && !goes_on);
  sections_read(&page->sections, line);
  if (breaks) sections_read(&page->sections, TEXT("\n"));
  if (!is_last) return rest;
  sections_end(&page->sections, false);
  page->place = IN_PAGE;
  return rest;
}

static size_t read_window(void *context, Text window, int64_t end) {
  static Text (*const readers[])(Page *, Text) = {[IN_PAGE] = read_page,
                                                  [IN_SECTION] = read_section,
                                                  [IN_PACKED_SECTION] = read_section,
                                                  [IN_STRING] = read_string};
  Page *page = context;
  const char *newline = window.length ? memrchr(window.data, '\n', window.length) : NULL;
  size_t whole = newline ? (size_t)(newline + 1 - window.data) : 0, unread = window.length - whole;
  Text rest = end == NO_INT ? (Text){window.data, whole} : window;
  while (rest.length) {
    bool was_outside = page->place == IN_PAGE;
    rest = readers[page->place](page, rest);
    if (was_outside) page->sections.offset = page->offset + (size_t)(rest.data - window.data);
  }
  if (end != NO_INT && page->place != IN_PAGE) {
    damage_note(page->sections.store, STAT_trace_truncated, (uint64_t)end - unread);
    sections_end(&page->sections, true);
  }
  page->offset += whole;
  return unread;
}

static bool read_report(Page *page, const Input *input, Progress *progress, Error *error) {
  if (!text_import_read(input, page->sections.store, progress, error, read_window, page))
    return false;
  if (page->sections.unpacks_too_far) return refuse_ratio(error);
  return page->has_data ||
         FAIL(error, "this is a web page with no systrace data in it, or one cut short before it");
}

static bool read_again(const Input *input, Trackers *trackers, KernelText *text, Progress *progress,
                       Error *error) {
  Page page = {.sections = sections_open(trackers, text, progress)};
  bool complete = read_report(&page, input, progress, error);
  sections_free(&page.sections);
  return complete;
}

static bool import_report(const Import *import, Error *error) {
  Trackers *trackers = trackers_new(import->store);
  KernelText *text = kernel_text_new(trackers, import->progress);
  Page page = {.sections = sections_open(trackers, text, import->progress)};
  bool imported = read_report(&page, import->input, import->progress, error);
  if (imported) sections_apply(&page.sections);
  sections_free(&page.sections);
  imported = imported && text_import_finish(import, trackers, text, read_again, error);
  kernel_text_free(text);
  trackers_free(trackers);
  return imported;
}

const Format html_format = {"systrace HTML", recognise, import_report};
