#include "tui/term/link.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tui/term/clock.h"
#include "tui/term/shorten.h"

#define ASK_READY "\033[5n"

enum {
  BYTES_PER_QUESTION = 1024,
  MOST_UNANSWERED_BYTES = 4096,
  FIRST_PATIENCE_MS = 500,  // Some terminals never answer.
  PATIENCE_MS = 5000,
};

void link_open(Link *link) {
  *link = (Link){fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w"),
                 .spool = memfd_create("frame", MFD_CLOEXEC)};
  if (!link->stream || link->spool < 0) die("cannot open the terminal");
}

void link_close(Link *link) {
  fclose(link->stream);
  close(link->spool);
  buffer_free(&link->spooled);
  buffer_free(&link->frame);
  vec_free(&link->unanswered);
}

int64_t link_patience_ms(const Link *link) {
  if (!link->unanswered.count) return 0;
  return link->heard_ms + (link->answers ? PATIENCE_MS : FIRST_PATIENCE_MS) - clock_ms();
}

bool link_is_behind(Link *link) {
  if (!link->answers) return false;
  if (link_patience_ms(link) <= 0) link->unanswered.count = 0;
  size_t bytes = 0;
  VEC_EACH (size, &link->unanswered) bytes += *size;
  return bytes > MOST_UNANSWERED_BYTES;
}

void link_take_answer(Link *link) {
  link->answers = true;
  link->heard_ms = clock_ms();
  if (link->unanswered.count) vec_remove(&link->unanswered, 0);
}

// curses writes to the descriptor, not the stream, so that is what must lead elsewhere.
static void lead_to(const Link *link, int descriptor) {
  fflush(link->stream);
  dup3(descriptor, fileno(link->stream), O_CLOEXEC);
}

void link_begin_frame(Link *link) {
  lseek(link->spool, 0, SEEK_SET);
  lead_to(link, link->spool);
}

static Text read_spool(Link *link, off_t length) {
  buffer_truncate(&link->spooled, 0);
  char bytes[16384];
  for (off_t at = 0, got; at < length; at += got) {
    got = pread(link->spool, bytes, MIN(sizeof bytes, (size_t)(length - at)), at);
    if (got <= 0) break;
    buffer_append(&link->spooled, bytes, (size_t)got);
  }
  return buffer_text(&link->spooled);
}

static void ask_if_due(Link *link) {
  if (link->unasked < BYTES_PER_QUESTION || (!link->answers && link->unanswered.count)) return;
  if (!link->unanswered.count) link->heard_ms = clock_ms();
  vec_push(&link->unanswered, link->unasked);
  link->unasked = 0;
  buffer_add_string(&link->frame, ASK_READY);
}

void link_end_frame(Link *link, bool even_if_empty) {
  lead_to(link, STDOUT_FILENO);
  off_t length = lseek(link->spool, 0, SEEK_CUR);
  if (length <= 0 && !even_if_empty) return;
  buffer_truncate(&link->frame, 0);
  buffer_add_string(&link->frame, FRAME_BEGIN);
  append_shortened(&link->frame, read_spool(link, length), link->can_repeat);
  link->unasked += link->frame.length;
  ask_if_due(link);
  buffer_add_string(&link->frame, FRAME_END);
  for (Text rest = buffer_text(&link->frame); rest.length;) {
    ssize_t written = write(STDOUT_FILENO, rest.data, rest.length);
    if (written <= 0) return;
    rest = text_skip(rest, (size_t)written);
  }
}
