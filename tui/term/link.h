// The way to the terminal, which may be slow. SSH and the kernel would queue many seconds of
// frames, so the terminal is asked to say when it has caught up, and frames are skipped until it
// has.
#pragma once

#include <stdio.h>

#include "sql/base/buffer.h"
#include "sql/base/vec.h"

#define FRAME_BEGIN "\033[?2026h"
#define FRAME_END "\033[?2026l"

typedef struct {
  FILE *stream;  // For curses. It leads to standard output, except during a frame.
  int spool;     // Where it leads then.
  Buffer spooled, frame;
  bool can_repeat;         // The terminal knows REP.
  VEC(size_t) unanswered;  // For each question on its way, the bytes since the one before.
  size_t unasked;          // The bytes since the last question.
  bool answers;            // The terminal has answered once.
  int64_t heard_ms;        // The last answer, or the question that followed it.
} Link;

void link_open(Link *link);
void link_close(Link *link);

// Whether a frame sent now would only wait behind others.
bool link_is_behind(Link *link);
// What curses writes between these two goes out in one piece, so that it is never seen half drawn.
void link_begin_frame(Link *link);
void link_end_frame(Link *link, bool even_if_empty);

// Call for each KEYS_READY.
void link_take_answer(Link *link);
// How much longer an answer is worth waiting for; 0 or less if none is due.
int64_t link_patience_ms(const Link *link);
