// The slices, counters and ftrace_event rows that kernel events make.
#include "importers/ftrace/event.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define SLICES "SELECT ts, dur, depth, name FROM slice"
#define COUNTERS "SELECT name, value FROM counter JOIN track ON track.id = track_id"

// Thread 5 writes each marker in turn, at times 1, 2, 3 and so on.
#define MARKERS(...) marked((const char *[]){__VA_ARGS__, NULL})

static Store *marked(const char *const *markers) {
  Builder *builder = builder_new();
  for (int i = 0; markers[i]; i++) builder_print(builder, i + 1, 5, markers[i]);
  return built_store(builder);
}

// An event of integer fields, numbered from 1. It stays open.
#define INTEGERS(builder, ts, tid, type, ...) \
  integers(builder_ftrace(builder, ts, 0, tid, EVENT_##type), (int64_t[]){__VA_ARGS__, NO_INT})

static Writer *integers(Writer *event, const int64_t *values) {
  for (uint32_t i = 0; values[i] != NO_INT; i++) writer_int(event, i + 1, values[i]);
  return event;
}

// A field whose length is padded to four bytes, as the recorder writes it, or is not.
static void add_message(Writer *outer, uint32_t field, const Writer *inner, bool padded) {
  size_t length = inner->bytes.length;
  if (!padded) {
    writer_bytes(outer, field, writer_text(inner));
    return;
  }
  writer_varint(outer, field << 3 | 2);
  for (int i = 0; i < 4; i++) {
    buffer_add_byte(&outer->bytes, (char)((length >> 7 * i & 0x7F) | (i < 3 ? 0x80 : 0)));
  }
  buffer_add(&outer->bytes, writer_text(inner));
}

// A cpu_idle or rss_stat that samples `value`, laid out in any legal way.
static void add_random_event(Writer *bundle, Random *random, int64_t ts, int64_t tid,
                             int64_t value) {
  bool idle = random_chance(random, 50), ts_first = random_chance(random, 80);
  Writer payload = {0}, event = {0};
  char filler[140] = {0};
  if (random_chance(random, 20)) {
    writer_bytes(&payload, 20, (Text){filler, (size_t)random_between(random, 90, sizeof filler)});
  }
  writer_int(&payload, idle ? 1 : 2, value);
  if (ts_first) writer_int(&event, 1, ts);
  writer_int(&event, 2, tid);
  add_message(&event, idle ? EVENT_cpu_idle : EVENT_rss_stat, &payload, random_chance(random, 50));
  if (!ts_first) writer_int(&event, 1, ts);
  add_message(bundle, 2, &event, random_chance(random, 50));
  writer_free(&payload);
  writer_free(&event);
}

static int64_t random_width(Random *random, int bits) {
  return random_between(random, 1, INT64_C(1) << random_between(random, 1, bits));
}

TEST(every_encoding_of_an_event_reads_alike) {
  enum { COUNT = 4000 };
  Random random = {11};
  int64_t times[COUNT], tids[COUNT], values[COUNT], ts = 0;
  Builder *builder = builder_new();
  builder_waking(builder, 0, 1, 1, 2);
  builder_flush(builder);
  Writer *bundle = NULL;
  for (int i = 0; i < COUNT; i++) {
    if (!bundle || random_chance(&random, 5)) {
      bundle = writer_begin(builder_packet(builder, NO_INT, 1), 1);
      writer_int(bundle, 1, 0);
    }
    times[i] = ts += 1 + ts / 108;
    tids[i] = random_width(&random, 31);
    values[i] = random_width(&random, 31);
    add_random_event(bundle, &random, ts, tids[i], values[i]);
  }
  assert_true(ts > INT64_C(1) << 57);
  Store *store = built_store(builder);
  assert_loaded_cleanly(store);
  Error error;
  require(store_require_events(store, NULL, &error) && counter_rows(store) == COUNT);
  for (Id row = 0; row < COUNT; row++) {
    assert_int_equal(counter_ts(store, row), times[row]);
    assert_int_equal((int64_t)counter_value(store, row), values[row]);
    assert_int_equal(thread_tid(store, ftrace_event_utid(store, row + 1)), tids[row]);
  }
  store_free(store);
}

TEST(only_a_lone_letter_is_a_phase) {
  Store *store =
      MARKERS("B|5|a|b\n", "Error: no", "Begin|5|x", "B|5|", "E", "B|x|y", "", "Q|5|y",
              "trace_event_clock_sync: parent_ts=1", "I|5|caf\xc3\xa9 \xc3", "E|5|a", "E");
  assert_sql(store, SLICES, "1|10|0|a|b\n4|1|1|[empty slice name]\n10|0|1|caf\xc3\xa9 ");
  assert_int_equal(stat_get(store, STAT_systrace_parse_failure), 5);
  assert_int_equal(stat_get(store, STAT_slice_end_without_begin), 1);
  store_free(store);
}

TEST(counters_keep_fractions) {
  Store *store = MARKERS("C|5|a|1.5", "C|5|a|-7|extra", "C|5|a|2e3", "C|5|a|18446744073709551616",
                         "C|5|a|nan", "C|5|a|", "C|5|a|1x", "C|5|ScreenState|2");
  assert_sql(store, COUNTERS " WHERE value < 1e19", "a|1.5\na|-7.0\na|2000.0\nScreenState|2.0");
  assert_sql(store, "SELECT count(*) FROM counter WHERE value > 1.8e19", "1");
  assert_sql(store, "SELECT name FROM process_counter_track", "a");
  assert_int_equal(stat_get(store, STAT_systrace_parse_failure), 3);
  store_free(store);
}

TEST(async_slices_share_lanes) {
  Store *store = MARKERS("S|5|a|1", "S|5|a|1", "S|5|a|2", "F|5|a|1", "S|5|a|3", "F|5|a|2",
                         "G|5|t|x|9", "G|5|t|y|9", "N|5|t|z", "H|5|t|y|9", "H|5|t|9");
  assert_sql(store, "SELECT ts, dur, depth, name, track_id FROM slice",
             "1|3|0|a|0\n3|3|0|a|1\n5|-1|0|a|0\n7|4|0|x|2\n8|2|1|y|2\n9|0|0|z|3");
  assert_sql(store, "SELECT extract_arg(arg_set_id, 'cookie') FROM slice WHERE name = 'a'",
             "1\n2\n3");
  store_free(store);
}

TEST(both_older_forms_of_a_kill_are_marked) {
  Store *store = MARKERS("C|5|kill_one_process|70", "C|5|kill_one_process|0", "B|5|lmk,71,3,905,1");
  assert_sql(store,
             "SELECT ts, pid FROM slice s JOIN process_track t ON t.id = track_id "
             "JOIN process USING (upid) WHERE s.name = 'mem.lmk'",
             "1|70\n3|71");
  assert_sql(store, COUNTERS " WHERE ts = 3", "oom_score_adj|905.0");
  store_free(store);
}

TEST(drivers_write_markers_and_the_kernel_slices) {
  Builder *builder = builder_new();
  Writer *event = builder_ftrace(builder, 1, 0, 5, EVENT_dpu_tracing_mark_write);
  writer_int(event, 1, 999);
  writer_string(event, 4, "commit");
  writer_int(event, 5, 'B');
  uint64_t symbol = builder_kernel_symbol(builder, "do_work");
  INTEGERS(builder, 2, 5, workqueue_execute_start, 1, (int64_t)symbol);
  INTEGERS(builder, 3, 5, workqueue_execute_end, 1);
  INTEGERS(builder, 4, 5, workqueue_execute_start, 1, 0xBEEF);
  INTEGERS(builder, 5, 5, dma_fence_wait_end, 1);
  INTEGERS(builder, 6, 5, workqueue_execute_end, 1);
  INTEGERS(builder, 7, 5, zero, 2);
  builder_irq(builder, 10, 2, 3, 17, "timer");
  builder_softirq(builder, 13, 2, 3, 9);
  Store *store = built_store(builder);
  assert_sql(store, SLICES,
             "1|6|0|commit\n2|1|1|do_work\n4|2|1|0xbeef\n10|2|0|IRQ (timer)\n13|2|0|RCU");
  assert_sql(store, "SELECT name FROM cpu_track", "Irq Cpu 3\nSoftIrq Cpu 3");
  assert_sql(store, "SELECT count(*) FROM process WHERE pid = 999", "0");
  store_free(store);
}

TEST(a_full_waking_inside_an_interrupt_says_so) {
  Builder *builder = builder_new();
  INTEGERS(builder, 10, 5, softirq_entry, 1);
  writer_int(builder_ftrace(builder, 11, 0, 5, EVENT_sched_waking), 2, 6);
  writer_int(builder_ftrace(builder, 12, 1, 9, EVENT_sched_waking), 2, 7);
  INTEGERS(builder, 13, 5, softirq_exit, 1);
  writer_int(builder_ftrace(builder, 14, 0, 5, EVENT_sched_waking), 2, 8);
  Store *store = built_store(builder);
  assert_sql(store, "SELECT ts, irq_context FROM thread_state", "11|1\n12|NULL\n14|NULL");
  store_free(store);
}

TEST(binder_calls_link_both_sides) {
  Builder *builder = builder_new();
  builder_process(builder, 5, "client");
  builder_process(builder, 6, "server");
  builder_binder_call(builder, 10, 20, 5, 12, 10, 6);
  builder_binder_received(builder, 45, 6, builder_binder_send(builder, 40, 5, 6, true));
  builder_binder_received(builder, 50, 6, 12345);
  Store *store = built_store(builder);
  assert_sql(store, "SELECT ts, dur, name, extract_arg(arg_set_id, 'destination name') FROM slice",
             "10|20|binder transaction|server\n12|10|binder reply|client\n"
             "40|0|binder transaction async|NULL\n45|0|binder async rcv|NULL");
  assert_sql(store, "SELECT slice_out, slice_in FROM flow", "0|1\n2|3");
  assert_int_equal(stat_get(store, STAT_binder_unknown_transaction), 1);
  store_free(store);
}

TEST(a_failed_binder_call_or_reply_ends) {
  enum { CALL = 0x40406300, REPLY = 0x40406301, COMPLETE = 0x7206, DEAD = 0x7205 };
  Builder *builder = builder_new();
  builder_begin(builder, 1, 5, "outer");
  INTEGERS(builder, 2, 5, binder_command, CALL);
  INTEGERS(builder, 3, 5, binder_return, DEAD);
  INTEGERS(builder, 10, 5, binder_command, CALL);
  int32_t id = builder_binder_send(builder, 11, 5, 6, false);
  INTEGERS(builder, 12, 5, binder_return, COMPLETE);
  builder_binder_received(builder, 13, 6, id);
  INTEGERS(builder, 14, 6, binder_return, 0x80407202);
  INTEGERS(builder, 15, 6, binder_command, REPLY);
  INTEGERS(builder, 16, 6, binder_return, DEAD);
  INTEGERS(builder, 17, 5, binder_return, DEAD);
  INTEGERS(builder, 18, 5, binder_return, DEAD);
  Store *store = built_store(builder);
  assert_sql(store, SLICES, "1|-1|0|outer\n11|6|1|binder transaction\n13|3|0|binder reply");
  store_free(store);
}

TEST(buffers_make_totals_changes_and_lifetimes) {
  Builder *builder = builder_new();
  builder_dmabuf(builder, 1, 5, 77, 4096);
  builder_dmabuf(builder, 4, 6, 77, -4096);
  Writer *event = builder_ftrace(builder, 5, 0, 5, EVENT_ion_heap_shrink);
  writer_string(event, 1, "system");
  writer_int(event, 2, 10);
  writer_int(event, 3, 50);
  Store *store = built_store(builder);
  assert_sql(store, COUNTERS,
             "mem.dma_heap|4096.0\nmem.dma_heap_change|4096.0\nmem.dma_heap|0.0\n"
             "mem.dma_heap_change|-4096.0\nmem.ion.system|40.0\nmem.ion_change.system|-10.0");
  assert_sql(store, SLICES, "1|3|0|4 kB");
  store_free(store);
}

TEST(memory_is_charged_to_the_owner_of_its_address_space) {
  Builder *builder = builder_new();
  builder_process(builder, 5, "app");
  INTEGERS(builder, 1, 5, rss_stat, 0, 100, 1, 33);
  INTEGERS(builder, 2, 9, rss_stat, 0, 50, 0, 33);
  INTEGERS(builder, 3, 9, rss_stat, 0, 1, 0, 34);
  INTEGERS(builder, 4, 5, rss_stat, 0, -1, 1, 33);
  INTEGERS(builder, 5, 9, gpu_mem_total, 0, 5, 64);
  builder_oom_score(builder, 6, 5, 0xFC18);
  builder_exit(builder, 7, 5);
  INTEGERS(builder, 8, 9, rss_stat, 0, 0, 0, 33);
  INTEGERS(builder, 9, 9, gpu_mem_total, 0, 5, 0);
  Store *store = built_store(builder);
  assert_sql(store,
             COUNTERS
             " WHERE track_id IN (SELECT t.id FROM process_counter_track t JOIN process USING "
             "(upid) WHERE pid = 5)",
             "mem.rss.file|100.0\nmem.rss.file|50.0\nGPU Memory|64.0\noom_score_adj|-1000.0");
  assert_int_equal(counter_rows(store), 4);
  assert_int_equal(stat_get(store, STAT_rss_stat_unknown_thread_for_mm_id), 2);
  store_free(store);
}

#define EVENTS                                                                                  \
  "SELECT ts, e.name, tid, (SELECT group_concat(key || '=' || display_value, ' ') FROM args a " \
  "WHERE a.arg_set_id = e.arg_set_id) FROM ftrace_event e JOIN thread USING (utid)"

TEST(every_kernel_event_is_listed_on_first_use) {
  Builder *builder = builder_new();
  builder_compact_sched(builder, true);
  builder_thread(builder, 5, 5, "five");
  builder_thread(builder, 6, 6, "six");
  builder_switch(builder, 1, 0, 0, "R", 5);
  builder_waking(builder, 2, 0, 5, 6);
  builder_switch(builder, 3, 0, 5, "S", 6);
  INTEGERS(builder, 4, 6, workqueue_execute_end, 3, (int64_t)builder_kernel_symbol(builder, "f"));
  Writer *generic = builder_ftrace(builder, 5, 0, 6, EVENT_generic);
  writer_string(generic, 1, "vendor_event");
  writer_string(writer_begin(generic, 2), 1, "level");
  writer_int(generic, 4, -2);
  builder_ftrace(builder, 6, 0, 6, 60000);
  Store *store = built_store(builder);
  assert_int_equal(ftrace_event_rows(store), 0);
  assert_sql(store, EVENTS,
             "2|sched_waking|5|comm=six pid=6 prio=120 target_cpu=0\n"
             "3|sched_switch|5|prev_comm=five prev_pid=5 prev_prio=120 prev_state=1 next_comm=six "
             "next_pid=6 next_prio=120\n"
             "4|workqueue_execute_end|6|work=3 function=f\n5|vendor_event|6|level=-2");
  assert_int_equal(stat_get(store, STAT_ftrace_event_unknown), 1);
  store_free(store);
}

// A field whose name ends in `name` is text.
static void describe(Builder *builder, int number, const char *name, const char *const *fields) {
  Writer *writer = writer_begin(builder_packet(builder, NO_INT, 1), 1);
  writer_int(writer, 1, 0);
  writer_int(writer_begin(writer, 11), 1, number);
  writer_string(writer_begin(writer, 2), 1, name);
  for (int i = 0; fields[i]; i++) {
    writer_string(writer_begin(writer, 2), 1, fields[i]);
    writer_int(writer, 3, i + 1);
    writer_int(writer, 5, strstr(fields[i], "name") ? 9 : 3);
    writer_end(writer);
  }
}

TEST(described_events_make_slices_and_counters) {
  enum { SPAN = FIRST_DESCRIBED_FIELD, LEVEL, UNDESCRIBED };
  Builder *builder = builder_new();
  describe(builder, SPAN, "span", (const char *[]){"track_event_type", "slice_name", NULL});
  describe(builder, LEVEL, "level", (const char *[]){"counter_value", "scope_cpu", NULL});
  writer_string(integers(builder_ftrace(builder, 1, 0, 5, SPAN), (int64_t[]){'B', NO_INT}), 2,
                "io");
  writer_int(builder_ftrace(builder, 3, 0, 5, SPAN), 1, 'E');
  integers(builder_ftrace(builder, 4, 0, 5, LEVEL), (int64_t[]){-9, 2, NO_INT});
  builder_ftrace(builder, 5, 0, 5, UNDESCRIBED);
  Store *store = built_store(builder);
  assert_sql(store, SLICES, "1|2|0|io");
  assert_sql(store, COUNTERS " WHERE track_id IN (SELECT id FROM cpu_counter_track WHERE cpu = 2)",
             "level|-9.0");
  assert_sql(store, EVENTS " WHERE ts > 3", "4|level|5|counter_value=-9 scope_cpu=2");
  assert_int_equal(stat_get(store, STAT_ftrace_generic_descriptor_errors), 1);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(every_encoding_of_an_event_reads_alike),
          cmocka_unit_test(only_a_lone_letter_is_a_phase),
          cmocka_unit_test(counters_keep_fractions), cmocka_unit_test(async_slices_share_lanes),
          cmocka_unit_test(both_older_forms_of_a_kill_are_marked),
          cmocka_unit_test(drivers_write_markers_and_the_kernel_slices),
          cmocka_unit_test(a_full_waking_inside_an_interrupt_says_so),
          cmocka_unit_test(binder_calls_link_both_sides),
          cmocka_unit_test(a_failed_binder_call_or_reply_ends),
          cmocka_unit_test(buffers_make_totals_changes_and_lifetimes),
          cmocka_unit_test(memory_is_charged_to_the_owner_of_its_address_space),
          cmocka_unit_test(every_kernel_event_is_listed_on_first_use),
          cmocka_unit_test(described_events_make_slices_and_counters))
