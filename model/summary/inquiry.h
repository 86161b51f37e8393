// One finder's look through one trace. A finder notes each thing that it sees under a subject,
// which merges repeats, and marks those that pass its threshold. It then describes the chosen few.
#pragma once

#include "model/lists/lists.h"
#include "model/names.h"
#include "model/processes/gauges.h"
#include "model/summary/finding.h"
#include "model/summary/thresholds.h"
#include "sql/analysis/slice_times.h"

typedef struct {
  const char *subject;
  Id row;  // Whatever the finder needs to describe it.
  Id upid;
  int64_t ts, size;
  double impact;
} Sighting;

typedef struct {
  Finding finding;
  Sighting worst;
  int64_t awaited;  // For the finder: the part of the size that a user waited for.
  bool is_notable;
} Candidate;

typedef struct Finder Finder;

typedef struct {
  const Finder *finder;
  Store *store;
  const Scope *scope;
  Progress *progress;
  Arena *arena;            // For whatever a finding points to.
  KindSet checked, found;  // By the finders before this one.
  VEC(Candidate) candidates;
  size_t described;    // How many of the candidates, which come first, are findings.
  bool describes_all;  // Otherwise small findings are only named in a larger one's detail.
  // What a finder that gives no finding has to say, as a sentence; and whether it could not judge.
  const char *remark;
  bool is_blind;
  const char *symbols;  // A folder of ELF files, or NULL.
  const char *failure;  // Why they could not be read.
  StringPool subjects;
  const char **process_names;
} Inquiry;

struct Finder {
  const char *name;
  FindingKind kind;
  SizeUnit unit;
  // How many findings it may give. With FINDINGS_OF_A_KIND, all but the first need an impact of 1.
  size_t most;
  // Whether the trace recorded what it looks at.
  bool (*applies)(Store *store);
  void (*find)(Inquiry *inquiry);
};

extern const Finder leak_finder, dmabuf_finder, growth_finder, allocator_finder, kill_finder,
    startup_finder, frames_finder, freeze_finder, lock_finder, io_finder, slow_call_finder,
    flood_finder, hog_finder, starvation_finder, hot_function_finder, data_loss_finder;

void inquiry_free(Inquiry *inquiry);

// The candidate of the sighting's subject, with the sighting added. It lasts until the next call.
Candidate *inquiry_note(Inquiry *inquiry, Sighting sighting);
// Calls `describe` to give a title, a link and detail to each of the worst notable candidates.
void inquiry_describe(Inquiry *inquiry, void (*describe)(Inquiry *, Candidate *, void *context),
                      void *context);

// The process's name, which another trace would give it too; failing that, its pid.
const char *subject_of_process(Inquiry *inquiry, Id upid);
static inline int64_t scope_length(const Inquiry *inquiry) {
  return subtract_clamped(scope_end(inquiry->scope, inquiry->store),
                          scope_start(inquiry->scope, inquiry->store));
}

// The rows of a list that are in scope, to vec_free.
IdVec rows_in_scope(const Inquiry *inquiry, const Listing *listing);
const char *list_text(const Listing *listing, const char *column, Id row);
// Sets the trend to a series over the scope's time.
void set_trend(Inquiry *inquiry, Finding *finding, const Series *series, const Scope *scope);

// sentences.c

// Text in the inquiry's arena.
#define say(inquiry, ...) arena_format((inquiry)->arena, __VA_ARGS__)
// "1 call", "1,200 calls".
Label counted(int64_t count, const char *noun);
// "once", "twice", "3 times".
Label how_often(int64_t count);
// A name from the trace, cut to a length that suits a sentence.
Name brief(Text name);

// Adds a sentence to the detail, and its full stop.
__attribute__((format(printf, 3, 4))) void add_detail(Inquiry *inquiry, Finding *finding,
                                                      const char *format, ...);
// Adds what a list says of a row, less its first `skipped` lines.
void add_list_detail(Inquiry *inquiry, Finding *finding, const ListSource *source, Id row,
                     size_t skipped);

// links.c

// The flags must need no quoting. Those of the scope are added.
__attribute__((format(printf, 4, 5))) void set_link(Inquiry *inquiry, Finding *finding,
                                                    const char *view, const char *format, ...);
// Adds --select for a slice.
void select_slice(Inquiry *inquiry, Finding *finding, Id slice);
// Adds a flag with any value to the link.
void add_link_flag(Inquiry *inquiry, Finding *finding, const char *name, const char *value);
