// Every link of the manual leads somewhere, and the README leads to every page.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sql/base/buffer.h"
#include "tests/support/pages.h"
#include "tests/support/testing.h"

// As GitHub names a heading.
static void add_anchor(Buffer *anchor, Text heading) {
  for (size_t i = 0; i < heading.length; i++) {
    unsigned char letter = (unsigned char)heading.data[i];
    if (isalnum(letter) || letter == '_') buffer_add_byte(anchor, (char)tolower(letter));
    if (letter == ' ' || letter == '-') buffer_add_byte(anchor, '-');
  }
}

static bool has_heading(Text page, Text wanted) {
  Buffer anchor = {0};
  bool found = false;
  while (page.length && !found) {
    Text line = text_cut(&page, '\n');
    if (!text_starts_with(text_cut(&line, ' '), TEXT("#"))) continue;
    buffer_truncate(&anchor, 0);
    add_anchor(&anchor, line);
    found = text_equal(buffer_text(&anchor), wanted);
  }
  buffer_free(&anchor);
  return found;
}

static bool leads_somewhere(const Page *from, Text link) {
  if (text_starts_with(link, TEXT("https://"))) return true;
  Text file = text_cut(&link, '#');
  if (!file.length) return has_heading(from->text, link);
  int folder = (int)(path_basename(from->path) - from->path);
  char *path = xformat("%.*s%.*s", folder, from->path, TEXT_ARGS(file));
  const Page *to = find_page(path);
  bool found = link.length ? to && has_heading(to->text, link) : access(path, F_OK) == 0;
  free(path);
  return found;
}

TEST(links_lead_somewhere) {
  require(chdir(TRACEDIG_SOURCE_DIR) == 0);
  int links = 0, broken = 0;
  for (const Page *page = manual_pages(); page->path; page++) {
    for (Text label, rest = page->text; text_split(rest, TEXT("]("), &label, &rest); links++) {
      Text link = text_cut(&rest, ')');
      if (leads_somewhere(page, link)) continue;
      fprintf(stderr, "%s: nothing is at %.*s\n", page->path, TEXT_ARGS(link));
      broken++;
    }
  }
  assert_int_not_equal(links, 0);
  assert_int_equal(broken, 0);
}

TEST(the_readme_lists_every_page) {
  const Page *readme = find_page("README.md");
  require(readme);
  for (const Page *page = manual_pages(); page->path; page++) {
    if (page != readme) assert_contains(readme->text.data, page->path);
  }
}

RUN_TESTS(cmocka_unit_test(links_lead_somewhere), cmocka_unit_test(the_readme_lists_every_page))
