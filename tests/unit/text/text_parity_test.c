// A trace gives the same tables as text as it does as protobuf, however the text was saved.
#include "importers/ftrace/event.h"
#include "importers/import.h"
#include "importers/text/kernel_text.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/text_stores.h"
#include "tests/support/text_traces.h"
#include "tests/support/traces.h"

static const char *const tables[] = {
    "SELECT ts, dur, cpu, tid, end_state, priority FROM sched JOIN thread USING (utid)",
    "SELECT ts, dur, state, t.tid, io_wait, blocked_function, w.tid FROM thread_state s "
    "JOIN thread t USING (utid) LEFT JOIN thread w ON w.utid = s.waker_utid ORDER BY ts, t.tid",
    "SELECT ts, dur, depth, category, s.name, t.name, t.type, tid FROM slice s "
    "JOIN track t ON t.id = track_id LEFT JOIN thread_track h ON h.id = track_id "
    "LEFT JOIN thread USING (utid) ORDER BY s.id",
    "SELECT ts, key, display_value FROM slice JOIN args USING (arg_set_id) "
    "WHERE key NOT IN ('direct_reclaim_gfp_flags', 'destination name') ORDER BY 1, 2",
    "SELECT ts, value, t.name, t.type, pid FROM counter JOIN track t ON t.id = track_id "
    "LEFT JOIN process_counter_track p ON p.id = track_id LEFT JOIN process USING (upid) "
    "ORDER BY 1, 3",
    "SELECT a.ts, b.ts FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in",
    "SELECT tid, t.name, t.start_ts, t.end_ts, pid, p.name, p.start_ts, p.end_ts FROM thread t "
    "JOIN process p USING (upid) ORDER BY tid",
    "SELECT ts, replace(e.name, 'dpu_tracing_mark_write', 'print'), cpu, tid FROM ftrace_event e "
    "JOIN thread USING (utid)",
    "SELECT ts, key, value_type, display_value FROM ftrace_event JOIN args USING (arg_set_id) "
    "WHERE name IN ('sched_waking', 'binder_transaction', 'dma_heap_stat', 'rss_stat') "
    "ORDER BY 1, 2",
    "SELECT start_ts, end_ts FROM trace_bounds",
};

static void assert_same_tables(Store *expected, Text text) {
  Store *actual = text_store(text);
  Engine *wanted = engine_open(expected), *got = engine_open(actual);
  for (size_t i = 0; i < COUNT_OF(tables); i++) {
    char *rows = sql_rows(wanted, tables[i]);
    assert_contains(rows, "|");
    assert_lacks(rows, "error: ");
    assert_query(got, tables[i], rows);
    free(rows);
  }
  char *problems = store_problems(expected), *found = store_problems(actual);
  assert_string_equal(found, problems);
  free(problems);
  free(found);
  engine_close(wanted);
  engine_close(got);
  store_free(actual);
}

TEST(every_style_gives_the_tables_of_protobuf) {
  for (uint64_t seed = 1; seed <= 3; seed++) {
    Store *store = built_store(random_kernel_events(seed, 200));
    for (PrintedStyle style = 0; style < PRINTED_STYLE_COUNT; style++) {
      Buffer text = {0};
      print_kernel_events(store, style, &text);
      assert_same_tables(store, buffer_text(&text));
      buffer_free(&text);
    }
    store_free(store);
  }
}

// An event that learns to make rows must be added to the comparison, and so get a spelling.
TEST(the_comparison_has_every_event_that_makes_rows) {
  static const char *const applied[] = {
#define NAME(name, count) #name,
      APPLIED_EVENTS(NAME)};
  Store *store = built_store(random_kernel_events(1, 200));
  Engine *engine = engine_open(store);
  char *names = sql_rows(engine, "SELECT DISTINCT name, '' FROM ftrace_event");
  for (size_t i = 0; i < COUNT_OF(applied); i++) {
    // In text, the drivers' markers are all one event.
    if (strstr(applied[i], "tracing_mark_write") || strcmp(applied[i], "zero") == 0) continue;
    char *row = xformat("%s|", applied[i]);
    assert_contains(names, row);
    free(row);
  }
  free(names);
  engine_close(engine);
  store_free(store);
}

TEST(line_ends_and_a_byte_order_mark_change_nothing) {
  Store *store = built_store(random_kernel_events(4, 60));
  for (PrintedStyle style = 0; style < PRINTED_STYLE_COUNT; style++) {
    Buffer text = {0}, saved = {0};
    print_kernel_events(store, style, &text);
    buffer_add_string(&saved, "\xef\xbb\xbf");
    for (Text rest = buffer_text(&text); rest.length;) {
      buffer_add(&saved, text_cut(&rest, '\n'));
      buffer_add_string(&saved, style % 2 ? "\r\r\n" : "\r\n");
    }
    assert_same_tables(store, buffer_text(&saved));
    buffer_free(&text);
    buffer_free(&saved);
  }
  store_free(store);
}

// Enough of them to fill several blocks of the log.
TEST(lines_may_come_in_any_order) {
  Store *store = built_store(random_kernel_events(5, 2000));
  Buffer text = {0}, shuffled = {0};
  print_kernel_events(store, PRINTED_BARE, &text);
  VEC(Text) lines = {0};
  for (Text rest = buffer_text(&text); rest.length;) vec_push(&lines, text_cut(&rest, '\n'));
  for (Random random = {5}; lines.count;) {
    Text *line = &lines.items[random_between(&random, 0, (int64_t)lines.count - 1)];
    buffer_format(&shuffled, "%.*s\n", TEXT_ARGS(*line));
    *line = vec_pop(&lines);
  }
  assert_same_tables(store, buffer_text(&shuffled));
  vec_free(&lines);
  buffer_free(&text);
  buffer_free(&shuffled);
  store_free(store);
}

static void describe_line(void *context, const Line *line) {
  buffer_format(context, "%.*s %u %.*s %.*s\n", TEXT_ARGS(line->task), line->tid,
                TEXT_ARGS(line->name), TEXT_ARGS(line->body));
}

static char *lines_in_pieces(Text text, size_t size) {
  Buffer seen = {0};
  Store *store = store_new();
  Trackers *trackers = trackers_new(store);
  KernelText *reader = kernel_text_new_lister(trackers, describe_line, &seen);
  for (size_t at = 0; at < text.length; at += size) {
    kernel_text_read(reader, (Text){text.data + at, MIN(size, text.length - at)});
  }
  assert_int_equal(kernel_text_end(reader, true), 0);
  kernel_text_free(reader);
  trackers_free(trackers);
  store_free(store);
  return buffer_take(&seen);
}

TEST(pieces_may_end_anywhere) {
  Buffer text = random_kernel_text(6, 20, PRINTED_BY_ATRACE);
  char *whole = lines_in_pieces(buffer_text(&text), text.length);
  assert_contains(whole, "sched_switch");
  for (size_t size = 1; size < 300; size += 37) {
    char *pieced = lines_in_pieces(buffer_text(&text), size);
    assert_string_equal(pieced, whole);
    free(pieced);
  }
  free(whole);
  buffer_free(&text);
}

// Every counter sample of `cut` is one of `whole`, so no number has lost digits.
static void assert_part_of(const Store *cut, const Store *whole) {
  for (Id row = 0; row < counter_rows(cut); row++) {
    bool found = false;
    for (Id other = 0; other < counter_rows(whole); other++) {
      found |= counter_ts(cut, row) == counter_ts(whole, other) &&
               counter_value(cut, row) == counter_value(whole, other);
    }
    require(found);
  }
  for (Id row = 0; row < sched_rows(cut); row++) {
    assert_int_equal(sched_priority(cut, row), sched_priority(whole, row));
  }
}

TEST(a_file_cut_anywhere_loads_up_to_there) {
  static const PrintedStyle styles[] = {PRINTED_BY_ATRACE, PRINTED_IN_HTML};
  for (size_t i = 0; i < COUNT_OF(styles); i++) {
    Buffer text = random_kernel_text(7, 9, styles[i]);
    Store *whole = text_store(buffer_text(&text));
    size_t first = (size_t)(strstr(text.data, "# tracer") - text.data) + 1;
    size_t last = (size_t)(strrchr(text.data, ':') - text.data);
    Id counters = 0;
    for (size_t length = first; length < last; length += i ? 13 : 3) {
      Store *cut = text_store((Text){text.data, length});
      assert_part_of(cut, whole);
      assert_true(counter_rows(cut) + 1 >= counters);  // The last line may be in doubt.
      counters = MAX(counters, counter_rows(cut));
      Text start = {text.data, length};
      while (text_ends_with(start, TEXT(" "))) start.length--;
      bool mid_line = !text_ends_with(start, TEXT("\n"));
      // A line that lacks only its newline may show that it is whole.
      if (i || text.data[length] != '\n') {
        assert_int_equal(stat_get(cut, STAT_trace_truncated), mid_line || i);
      }
      assert_int_equal(stat_get(cut, STAT_text_line_unreadable), 0);
      store_free(cut);
    }
    assert_int_equal(counters + 1, counter_rows(whole));
    store_free(whole);
    buffer_free(&text);
  }
}

RUN_TESTS(cmocka_unit_test(every_style_gives_the_tables_of_protobuf),
          cmocka_unit_test(the_comparison_has_every_event_that_makes_rows),
          cmocka_unit_test(line_ends_and_a_byte_order_mark_change_nothing),
          cmocka_unit_test(lines_may_come_in_any_order), cmocka_unit_test(pieces_may_end_anywhere),
          cmocka_unit_test(a_file_cut_anywhere_loads_up_to_there))
