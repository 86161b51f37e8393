#include "model/summary/head.h"

#include "model/problems.h"
#include "model/summary/inquiry.h"
#include "model/summary/usage.h"
#include "model/unshown.h"
#include "sql/analysis/binder.h"
#include "sql/analysis/dmabuf.h"

const char *fact_name(FactKind kind) {
  static const char *const names[FACT_COUNT] = {"device",     "recorded", "health", "cpu-use",
                                                "memory-use", "busiest",  "slices"};
  return names[kind];
}

const char *fact_label(FactKind kind) {
  static const char *const labels[FACT_COUNT] = {"Device", "Recorded", "Health",   "CPU",
                                                 "Memory", "Busiest",  "Self time"};
  return labels[kind];
}

static Text metadata_text(Store *store, const char *name) {
  Id row = store_find_metadata(store, text_of(name));
  return row == NO_ID ? (Text){0} : store_text(store, metadata_str_value(store, row));
}

__attribute__((format(printf, 3, 4))) static void add_item(Buffer *list, const char *separator,
                                                           const char *format, ...) {
  if (list->length) buffer_add_string(list, separator);
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(list, format, arguments);
  va_end(arguments);
}

// Takes the buffer.
static void set_text(Head *head, FactKind kind, Buffer *text) {
  head->facts[kind].text = text->length ? arena_copy(&head->arena, buffer_text(text)) : NULL;
  buffer_free(text);
}

// A fingerprint reads brand/product/device:release/build/number:type/tags.
static void add_android(Buffer *line, Text rest) {
  Text brand = text_cut(&rest, '/');
  text_cut(&rest, '/');
  Text device = text_cut(&rest, ':'), release = text_cut(&rest, '/'), build = text_cut(&rest, '/');
  if (!release.length) return;
  add_item(line, " · ", "%.*s %.*s · Android %.*s %.*s", TEXT_ARGS(brand), TEXT_ARGS(device),
           TEXT_ARGS(release), TEXT_ARGS(build));
}

// As Chrome writes it in a JSON trace.
static void add_chrome(Buffer *line, Store *store) {
  static const char *const parts[][2] = {{" · ", "json_metadata.product-version"},
                                         {" · ", "json_metadata.os-name"},
                                         {" ", "json_metadata.os-version"},
                                         {" ", "json_metadata.os-arch"}};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    Text part = metadata_text(store, parts[i][1]);
    if (part.length)
      add_item(line, parts[i][0], "%s%.*s", i > 1 && !line->length ? "OS " : "", TEXT_ARGS(part));
  }
}

static void add_device(Head *head, Store *store) {
  Buffer line = {0};
  add_android(&line, metadata_text(store, "android_build_fingerprint"));
  Text system = metadata_text(store, "system_name"),
       kernel = metadata_text(store, "system_release");
  if (system.length && kernel.length) {
    add_item(&line, " · ", "%.*s %.*s", TEXT_ARGS(system), (int)strcspn(kernel.data, "-+"),
             kernel.data);
  }
  Text machine = metadata_text(store, "system_machine");
  if (machine.length) add_item(&line, " ", "%.*s", TEXT_ARGS(machine));
  if (!line.length) add_chrome(&line, store);
  set_text(head, FACT_DEVICE, &line);
  head->facts[FACT_DEVICE].link = (Link){"sql", " --sql 'SELECT * FROM metadata'"};
}

static void add_unshown(Buffer *list, const Store *store) {
  enum { NAMED = 3 };
  UnshownList unshown = trace_unshown(store);
  for (size_t i = 0; i < MIN(unshown.count, NAMED); i++) {
    add_item(list, ", ", "%s%s %s",
             i ? "" : "only what no view shows: ", format_count(unshown.items[i].count).text,
             unshown.items[i].what);
  }
  vec_free(&unshown);
}

static bool names_binder_call(Text name) { return text_starts_with(name, BINDER_CALL); }

static int64_t count_binder_calls(Store *store) {
  IdVec calls = slices_named(store, names_binder_call);
  int64_t count = (int64_t)calls.count;
  vec_free(&calls);
  return count;
}

static void add_recorded(Head *head, Store *store) {
  const struct {
    int64_t count;
    const char *what;
    bool is_counted;
  } contents[] = {
      {store_whole_rows(store, TABLE_sched), "scheduling", false},
      {store_whole_rows(store, TABLE_slice), "slice", true},
      {heap_profile_rows(store), "heap dump", true},
      {(int64_t)perf_sample_rows(store) + cpu_profile_stack_sample_rows(store), "CPU sample", true},
      {memory_snapshot_rows(store), "memory snapshot", true},
      {store_whole_rows(store, TABLE_timeline_frame), "frames", false},
      {count_binder_calls(store), "binder", false},
      {(int64_t)dmabufs(store)->events.count, "DMA-BUF", false},
      {store_whole_rows(store, TABLE_android_logs), "logs", false},
      {store_whole_rows(store, TABLE_counter), "counters", false},
  };
  Buffer list = {0};
  for (size_t i = 0; i < COUNT_OF(contents); i++) {
    if (!contents[i].count) continue;
    add_item(&list, ", ", "%s",
             contents[i].is_counted ? counted(contents[i].count, contents[i].what).text
                                    : contents[i].what);
  }
  if (!list.length) add_unshown(&list, store);
  if (!list.length) buffer_add_string(&list, "no scheduling, slices, counters, profiles or logs");
  set_text(head, FACT_RECORDED, &list);
  Fact *fact = &head->facts[FACT_RECORDED];
  fact->link = (Link){"timeline", ""};
  fact->size = head->duration;
}

static void add_health(Head *head, Store *store) {
  Problems problems = trace_problems(store);
  Buffer words = {0};
  VEC_EACH (problem, &problems) {
    head->health = MAX(head->health, problem->data_loss ? HEALTH_LOSSY : HEALTH_FLAWED);
    add_item(&words, "; ", "%s", problem->words);
  }
  if (!problems.count) buffer_add_string(&words, "no data lost");
  set_text(head, FACT_HEALTH, &words);
  Fact *fact = &head->facts[FACT_HEALTH];
  fact->link = (Link){"sql", " --sql 'SELECT * FROM stats WHERE value > 0'"};
  fact->size = (int64_t)problems.count;
  fact->unit = SIZE_COUNT;
  vec_free(&problems);
}

static int by_name(const void *left, const void *right) {
  return strcmp(((const Share *)left)->name, ((const Share *)right)->name);
}

static int largest_first(const void *left, const void *right) {
  const Share *a = left, *b = right;
  return llabs(a->size) != llabs(b->size) ? COMPARE(llabs(b->size), llabs(a->size)) : by_name(a, b);
}

// Sums those of one name, and drops those that come to nothing.
static void merge_shares(Shares *shares) {
  vec_sort(shares, by_name);
  size_t kept = 0;
  VEC_EACH (share, shares) {
    Share *last = kept ? &shares->items[kept - 1] : NULL;
    if (last && !by_name(last, share)) {
      last->size = add_clamped(last->size, share->size);
    } else {
      shares->items[kept++] = *share;
    }
  }
  shares->count = kept;
  vec_sort(shares, largest_first);
  while (shares->count && !vec_last(shares).size) shares->count--;
}

Label share_label(const Head *head, const Fact *fact, const Share *share) {
  Label label = size_label(fact->unit, share->size);
  return head->base_duration == NO_INT ? label : with_sign(label, share->size);
}

static void name_shares(Head *head, FactKind kind) {
  Fact *fact = &head->facts[kind];
  merge_shares(&fact->shares);
  Buffer list = {0};
  for (size_t i = 0; i < MIN(fact->shares.count, SHOWN_SHARES); i++) {
    Share *share = &fact->shares.items[i];
    add_item(&list, ", ", "%s %s", brief(text_of(share->name)).text,
             share_label(head, fact, share).text);
  }
  set_text(head, kind, &list);
  fact->size = fact->shares.count ? fact->shares.items->size : NO_INT;
}

Head head_of(Store *store, const Scope *scope) {
  Head head = {subtract_clamped(scope_end(scope, store), scope_start(scope, store)),
               .base_duration = NO_INT};
  for (FactKind kind = 0; kind < FACT_COUNT; kind++)
    head.facts[kind] = (Fact){.size = NO_INT, .base_size = NO_INT, .unit = SIZE_NS};
  add_device(&head, store);
  add_recorded(&head, store);
  add_health(&head, store);
  add_time_facts(&head, store, scope);
  add_memory_fact(&head, store, scope);
  name_shares(&head, FACT_BUSIEST);
  name_shares(&head, FACT_SLICES);
  return head;
}

static void compare_shares(Head *head, FactKind kind, const Fact *base) {
  Fact *fact = &head->facts[kind];
  if (!fact->link.view) fact->link = base->link;
  VEC_EACH (share, &base->shares) {
    vec_push(&fact->shares, (Share){arena_copy(&head->arena, text_of(share->name)), -share->size});
  }
  name_shares(head, kind);
}

void head_compare(Head *head, const Head *base) {
  head->base_duration = base->duration;
  for (FactKind kind = 0; kind < FACT_COUNT; kind++) {
    Fact *fact = &head->facts[kind];
    const Fact *other = &base->facts[kind];
    if (kind >= FACT_BUSIEST) {
      compare_shares(head, kind, other);
      continue;
    }
    fact->base_size = other->size;
    if (!fact->text || !other->text || strcmp(fact->text, other->text) == 0) continue;
    if (kind >= FACT_CPU) {
      int64_t change = subtract_clamped(fact->size, other->size);
      fact->text =
          arena_format(&head->arena, "%s; %s %s than base", fact->text,
                       size_label(fact->unit, llabs(change)).text, change < 0 ? "less" : "more");
    } else if (kind != FACT_RECORDED) {
      fact->text = arena_format(&head->arena, "%s; base: %s", fact->text, other->text);
    }
  }
}

void head_free(Head *head) {
  for (FactKind kind = 0; kind < FACT_COUNT; kind++) vec_free(&head->facts[kind].shares);
  arena_free(&head->arena);
}
