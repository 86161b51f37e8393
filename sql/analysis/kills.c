#include "sql/analysis/kills.h"

#include "sql/analysis/counter_values.h"
#include "sql/analysis/slice_search.h"
#include "sql/base/sort.h"

// The ways in which a kill is reported, least telling first. The kernel may mark a process that
// lmkd has killed as its own victim too, to reap it sooner.
typedef enum { BY_MARK, BY_KERNEL_LMK, BY_COUNTER, BY_SLICE, BY_INSTANT } Encoding;

// Reports of one pid that are further apart are of different processes.
static const int64_t SAME_KILL_NS = 10000000000;

typedef struct {
  Kill kill;
  Encoding encoding;
} KillReport;

typedef VEC(KillReport) KillReports;

static const struct {
  const char *name, *words;
} reasons[] = {
    {"PRESSURE_AFTER_KILL", "still short of memory after a kill"},
    {"NOT_RESPONDING", "the device was stalled on memory"},
    {"LOW_SWAP_AND_THRASHING", "low on swap and thrashing"},
    {"LOW_MEM_AND_SWAP", "low on memory and swap"},
    {"LOW_MEM_AND_THRASHING", "low on memory and thrashing"},
    {"DIRECT_RECL_AND_THRASHING", "in direct reclaim and thrashing"},
    {"LOW_MEM_AND_SWAP_UTIL", "low on memory, with most of it swapped"},
    {"LOW_FILECACHE_AFTER_THRASHING", "low on file cache after thrashing"},
    {"LOW_MEM", "low on memory"},
    {"DIRECT_RECL_STUCK", "stuck in direct reclaim"},
};

static bool is_known(int64_t reason) { return reason >= 0 && reason < (int64_t)COUNT_OF(reasons); }
static bool is_vendors(int64_t reason) { return reason >= 1000 && reason < 2000; }

const char *killer_name(Killer killer) {
  static const char *const names[] = {"lmkd", "kernel_lmk", "oom_killer"};
  return names[killer];
}

const char *killer_words(Killer killer) {
  static const char *const words[] = {"lmkd", "the kernel's low-memory killer",
                                      "the kernel's OOM killer"};
  return words[killer];
}

const char *kill_reason_name(int64_t reason) {
  return is_known(reason) ? reasons[reason].name : is_vendors(reason) ? "VENDOR_REASON" : "UNKNOWN";
}

const char *kill_reason_words(const Kill *kill) {
  if (kill->killer == KILLER_OOM) return "out of memory";
  if (is_known(kill->reason)) return reasons[kill->reason].words;
  return is_vendors(kill->reason) ? "a reason of the vendor's" : "low on memory";
}

static KillReport new_report(int64_t ts, int64_t pid, Id slice, Encoding encoding) {
  Killer killer = encoding == BY_MARK         ? KILLER_OOM
                  : encoding == BY_KERNEL_LMK ? KILLER_KERNEL_LMK
                                              : KILLER_LMKD;
  return (KillReport){{ts, pid, NO_ID, slice, NO_STRING, killer, NO_INT, NO_INT}, encoding};
}

static int64_t take_number(Text *rest) {
  int64_t number;
  return text_to_int(text_trim(text_cut(rest, ',')), &number) ? number : NO_INT;
}

// Its name is `lmk,PID,REASON,SCORE` and, in later versions, more.
static void add_lmkd_slice(Store *store, Id slice, KillReports *reports) {
  Text fields = text_skip(slice_name_text(store, slice), TEXT("lmk,").length);
  Encoding encoding = thread_of_slice(store, slice) == NO_ID ? BY_INSTANT : BY_SLICE;
  KillReport report = new_report(slice_ts(store, slice), take_number(&fields), slice, encoding);
  report.kill.reason = take_number(&fields);
  report.kill.score = take_number(&fields);
  if (report.kill.pid > 0) vec_push(reports, report);
}

static void add_mark(Store *store, Id slice, KillReports *reports) {
  Id utid = thread_of_slice(store, slice), upid = process_of_thread(store, utid);
  if (utid == NO_ID) return;
  int64_t pid = upid == NO_ID ? thread_tid(store, utid) : process_pid(store, upid);
  KillReport report = new_report(slice_ts(store, slice), pid, slice, BY_MARK);
  report.kill.upid = upid;
  report.kill.name = thread_name(store, utid);
  vec_push(reports, report);
}

static bool names_kill(Text name) {
  return text_starts_with(name, TEXT("lmk,")) || text_equal(name, TEXT("mem.oom_kill"));
}

static void add_slices(Store *store, KillReports *reports) {
  IdVec slices = slices_named(store, names_kill);
  VEC_EACH (slice, &slices) {
    if (slice_is_named(store, *slice, TEXT("mem.oom_kill"))) {
      add_mark(store, *slice, reports);
    } else {
      add_lmkd_slice(store, *slice, reports);
    }
  }
  vec_free(&slices);
}

static void add_counters(Store *store, KillReports *reports) {
  StringId name = store_find_string(store, "kill_one_process");
  for (Id track = 0; name && track < track_rows(store); track++) {
    if (track_name(store, track) != name) continue;
    Rows samples = groups_get(counters_by_track(store), track);
    for (size_t i = 0; i < samples.count; i++) {
      int64_t pid = counter_integer(store, samples.rows[i]);
      if (pid > 0)
        vec_push(reports, new_report(counter_ts(store, samples.rows[i]), pid, NO_ID, BY_COUNTER));
    }
  }
}

static void add_kernel_kills(const Store *store, KillReports *reports) {
  for (Id row = 0; row < kernel_lmk_rows(store); row++) {
    vec_push(reports, new_report(kernel_lmk_ts(store, row), kernel_lmk_pid(store, row), NO_ID,
                                 BY_KERNEL_LMK));
    vec_last(reports).kill.name = kernel_lmk_name(store, row);
  }
}

static int earliest_first(const void *left, const void *right) {
  const KillReport *a = left, *b = right;
  if (a->kill.ts != b->kill.ts) return COMPARE(a->kill.ts, b->kill.ts);
  return a->encoding != b->encoding ? COMPARE(a->encoding, b->encoding)
                                    : COMPARE(a->kill.pid, b->kill.pid);
}

// Leaves one report of each kill. Only the kernel's mark repeats, for each thread of its victim.
static void merge_reports(KillReports *reports) {
  Map latest = {0};  // By pid: its last kill, and the encodings that have reported that.
  size_t kept = 0;
  VEC_EACH (report, reports) {
    uint64_t *known = map_slot(&latest, (uint64_t)report->kill.pid, 0);
    KillReport *same = &reports->items[*known >> 32];
    unsigned bit = 1u << report->encoding;
    if (*known && (!(*known & bit) || report->encoding == BY_MARK) &&
        report->kill.upid == same->kill.upid &&
        subtract_clamped(report->kill.ts, same->kill.ts) <= SAME_KILL_NS) {
      if (report->encoding > same->encoding) *same = *report;
      *known |= bit;
    } else {
      *known = pair_key((uint32_t)kept, bit);
      reports->items[kept++] = *report;
    }
  }
  reports->count = kept;
  map_free(&latest);
}

// The victim is the last process to have taken the pid. lmkd may report after it has gone, and the
// import then makes a process of the pid alone, with neither a start nor a name.
static void find_victims(const Store *store, KillReports *reports) {
  Map holders = {0};
  VEC(SortItem) starts = {0};
  for (Id upid = 0; upid < process_rows(store); upid++) {
    uint64_t *previous = map_slot(&holders, (uint64_t)process_pid(store, upid), NO_ID);
    int64_t start = process_start_ts(store, upid);
    if (start == NO_INT && *previous != NO_ID) {
      if (!process_name(store, upid)) continue;
      start = process_end_ts(store, (Id)*previous);
    }
    *previous = upid;
    vec_push(&starts, (SortItem){signed_key(start), upid});
  }
  map_free(&holders);
  sort_items(starts.items, starts.count);
  size_t next = 0;
  VEC_EACH (report, reports) {
    Kill *kill = &report->kill;
    for (; next < starts.count && starts.items[next].key <= signed_key(kill->ts); next++) {
      map_put(&holders, (uint64_t)process_pid(store, starts.items[next].id), starts.items[next].id);
    }
    if (kill->upid == NO_ID) kill->upid = map_get_id(&holders, (uint64_t)kill->pid);
    if (kill->upid != NO_ID && process_name(store, kill->upid))
      kill->name = process_name(store, kill->upid);
  }
  map_free(&holders);
  vec_free(&starts);
}

// Where the trace names only threads, the victim goes by the one whose tid is its pid.
static void name_by_threads(const Store *store, Kills *all) {
  Map threads = {0};
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    if (thread_name(store, utid))
      map_put(&threads, pair_key(thread_upid(store, utid), (uint32_t)thread_tid(store, utid)),
              utid);
  }
  VEC_EACH (kill, all) {
    Id utid = map_get_id(&threads, pair_key(kill->upid, (uint32_t)kill->pid));
    if (utid == NO_ID) utid = map_get_id(&threads, pair_key(NO_ID, (uint32_t)kill->pid));
    if (!kill->name && utid != NO_ID) kill->name = thread_name(store, utid);
  }
  map_free(&threads);
}

static void find_scores(Store *store, Kills *all) {
  StringId name = store_find_string(store, "oom_score_adj");
  Map tracks = {0};
  for (Id track = 0; name && track < track_rows(store); track++) {
    if (track_name(store, track) == name && track_upid(store, track) != NO_ID)
      map_put(&tracks, track_upid(store, track), track);
  }
  VEC_EACH (kill, all) {
    if (kill->score != NO_INT) continue;
    Rows samples = groups_get(counters_by_track(store), map_get_id(&tracks, kill->upid));
    size_t count = rows_up_to(samples, &store->tables[TABLE_counter], COLUMN_counter_ts, kill->ts);
    if (count) kill->score = counter_integer(store, samples.rows[count - 1]);
  }
  map_free(&tracks);
}

static void *find_kills(Store *store) {
  KillReports reports = {0};
  add_slices(store, &reports);
  add_counters(store, &reports);
  add_kernel_kills(store, &reports);
  vec_sort(&reports, earliest_first);
  if (reports.count) find_victims(store, &reports);
  merge_reports(&reports);
  vec_sort(&reports, earliest_first);
  Kills *all = NEW(Kills);
  VEC_EACH (report, &reports) vec_push(all, report->kill);
  vec_free(&reports);
  if (!all->count) return all;
  name_by_threads(store, all);
  find_scores(store, all);
  return all;
}

const Kills *kills(Store *store) {
  static const Derivation derivation = {find_kills, vec_delete};
  return store_derive(store, &derivation);
}
