// The manual, README.md and docs/*.md, for the tests that hold it to what the program does.
#pragma once

#include "sql/base/text.h"

typedef struct {
  const char *path;  // From the root of the source.
  Text text;
} Page;

// Every page, then a zeroed one. They last until the test program exits.
const Page *manual_pages(void);
// NULL if no page has that path.
const Page *find_page(const char *path);

// What stands between two fences, of which the first is "```LANGUAGE ARGUMENTS".
typedef struct {
  Text arguments, body;
} Block;

// Takes `rest` up to the end of its next block in `language`. False if there is none.
bool next_block(Text *rest, const char *language, Block *block);
