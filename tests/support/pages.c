#include "tests/support/pages.h"

#include <glob.h>

#include "sql/base/buffer.h"
#include "sql/base/vec.h"
#include "tests/support/testing.h"

const Page *manual_pages(void) {
  static VEC(Page) pages;
  if (pages.count) return pages.items;
  glob_t found;
  require(glob(TRACEDIG_SOURCE_DIR "/*.md", 0, NULL, &found) == 0);
  require(glob(TRACEDIG_SOURCE_DIR "/docs/*.md", GLOB_APPEND, NULL, &found) == 0);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    Buffer content = {0};
    require(buffer_add_file(&content, found.gl_pathv[i]));
    Page page = {xstrdup(found.gl_pathv[i] + strlen(TRACEDIG_SOURCE_DIR "/")),
                 buffer_text(&content)};
    vec_push(&pages, page);
  }
  vec_push(&pages, (Page){0});
  globfree(&found);
  return pages.items;
}

const Page *find_page(const char *path) {
  for (const Page *page = manual_pages(); page->path; page++) {
    if (strcmp(page->path, path) == 0) return page;
  }
  return NULL;
}

bool next_block(Text *rest, const char *language, Block *block) {
  Text before, opened;
  while (text_split(*rest, TEXT("\n```"), &before, &opened)) {
    block->arguments = text_cut(&opened, '\n');
    require(text_split(opened, TEXT("\n```"), &block->body, rest));
    if (text_equal(text_cut(&block->arguments, ' '), text_of(language))) return true;
  }
  return false;
}
