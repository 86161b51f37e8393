#include "sql/analysis/dmabuf.h"

#include "model/android/android_lists.h"
#include "model/android/dmabuf_total.h"
#include "model/processes/gauges.h"
#include "tests/support/android_traces.h"
#include "tests/support/inputs.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define MODULE "INCLUDE PERFETTO MODULE android.memory.dmabuf; "
#define ALLOCS MODULE "SELECT ts, buf_size, inode, tid FROM android_dmabuf_allocs"

static void assert_allocs(Builder *builder, const char *rows) {
  Store *store = built_store(builder);
  assert_sql(store, ALLOCS, rows);
  store_free(store);
}

TEST(a_gralloc_buffer_and_its_free_are_charged_to_the_caller) {
  Builder *b = android_builder(0);
  add_gralloc_buffer(b, 100, APP_RENDER, 7, 4096);
  builder_dmabuf(b, 200, FLINGER, 7, -4096);
  builder_dmabuf(b, 300, FLINGER, 7, 64);
  builder_dmabuf(b, 400, APP, 7, -64);
  assert_allocs(b, "100|4096|7|201\n200|-4096|7|201\n300|64|7|400\n400|-64|7|400");
}

TEST(gralloc_is_recognised_wherever_it_is_installed) {
  static const struct {
    const char *server, *rows;
  } cases[] = {
      {"/vendor/bin/hw/vendor.qti.hardware.display.allocator-service", "100|8|1|200"},
      {"/apex/gralloc/bin/hw/android.hardware.graphics.allocator-service.minigbm", "100|8|1|200"},
      {"/vendor/bin/hw/mt6789/android.hardware.graphics.allocator@4.0-service", "100|8|1|200"},
      {"/vendor/bin/hw/vendor.qti.hardware.display.allocator@1.0-service", "100|8|1|200"},
      {"allocator@4.0-s", "100|8|1|200"},
      {"pixel.gralloc.allocator-service", "100|8|1|200"},
      {"/system/bin/hw/android.hidl.allocator@1.0-service", "100|8|1|900"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Builder *b = android_builder(0);
    builder_process(b, 900, cases[i].server);
    builder_binder_call(b, 90, 20, APP, 95, 10, 900);
    builder_dmabuf(b, 100, 900, 1, 8);
    assert_allocs(b, cases[i].rows);
  }
}

TEST(nested_and_unfinished_replies_neither_double_nor_lose_a_buffer) {
  Builder *b = android_builder(0);
  builder_binder_call(b, 10, 90, APP, 20, 70, GRALLOC_BINDER);
  builder_binder_call(b, 30, 30, FLINGER, 40, 10, GRALLOC_BINDER);
  builder_dmabuf(b, 45, GRALLOC_BINDER, 1, 8);
  builder_dmabuf(b, 70, GRALLOC_BINDER, 2, 8);
  builder_dmabuf(b, 150, GRALLOC_BINDER, 3, 8);
  builder_binder_received(b, 210, GRALLOC_BINDER,
                          builder_binder_send(b, 200, APP_RENDER, GRALLOC_BINDER, false));
  builder_dmabuf(b, 220, GRALLOC_BINDER, 4, 8);
  Store *store = built_store(b);
  assert_sql(store, ALLOCS, "45|8|1|400\n70|8|2|200\n150|8|3|301\n220|8|4|201");
  assert_int_equal(dmabufs(store)->buffers.items[2].attribution, ATTRIBUTION_NO_CALL);
  store_free(store);
}

TEST(without_binder_events_the_buffer_says_so) {
  Builder *b = android_builder(0);
  builder_track(b, 1, 0, "with a flow");
  builder_add_flow(builder_track_instant(b, 1, 1, "from"), 5, false);
  builder_add_flow(builder_track_instant(b, 2, 1, "to"), 5, true);
  builder_dmabuf(b, 10, GRALLOC_BINDER, 1, 8);
  Store *store = built_store(b);
  assert_int_equal(dmabufs(store)->buffers.items[0].attribution, ATTRIBUTION_NO_BINDER);
  store_free(store);
}

TEST(a_buffer_from_before_the_trace_is_listed_but_has_no_owner) {
  Store *store = built_store(dmabuf_story());
  const Dmabufs *all = dmabufs(store);
  assert_int_equal(all->first_total, MIB(30));
  const Dmabuf *early = &all->buffers.items[3];
  assert_int_equal(early->inode, 5);
  assert_int_equal(early->size, MIB(6));
  assert_true(early->ts == NO_INT && early->owner == NO_ID && early->start == INT64_MIN);
  assert_sql(store, MODULE "SELECT count(*), sum(inode = 5) FROM android_dmabuf_allocs", "6|0");
  assert_sql(store,
             MODULE
             "SELECT value >> 20 FROM android_memory_cumulative_dmabuf WHERE thread_name = "
             "'RenderThread' ORDER BY ts",
             "10\n20\n10");
  store_free(store);
}

TEST(lost_events_never_give_an_inode_two_lives_at_once) {
  Builder *b = android_builder(0);
  builder_dmabuf(b, 10, APP, 1, 8);
  builder_dmabuf(b, 20, APP, 1, 16);
  builder_dmabuf(b, 30, APP, 1, -16);
  builder_dmabuf(b, 40, APP, 1, -4);
  Store *store = built_store(b);
  const Dmabuf *lives = dmabufs(store)->buffers.items;
  assert_int_equal(dmabufs(store)->buffers.count, 3);
  assert_true(lives[0].end == 20 && lives[0].freed_ts == NO_INT);
  assert_true(lives[2].start == 30 && lives[2].ts == NO_INT && lives[2].size == 4);
  store_free(store);
}

TEST(ion_buffers_pair_by_id_apart_from_inodes) {
  Builder *b = android_builder(0);
  builder_dmabuf(b, 5, FLINGER, 1, 100);
  builder_binder_call(b, 8, 4, APP, 9, 2, GRALLOC_BINDER);
  builder_ion(b, 10, GRALLOC_BINDER, 1, 8);
  builder_ion(b, 20, FLINGER, 2, 8);
  builder_ion(b, 30, FLINGER, 1, -8);
  Store *store = built_store(b);
  const Dmabuf *buffers = dmabufs(store)->buffers.items;
  assert_int_equal(dmabufs(store)->buffers.count, 3);
  assert_true(buffers[0].freed_ts == NO_INT && buffers[1].freed_ts == 30 &&
              buffers[2].freed_ts == NO_INT);
  assert_int_equal(thread_tid(store, buffers[1].owner), APP);
  assert_int_equal(dmabuf_total_at(store, 25), 116);
  assert_sql(store, ALLOCS, "5|100|1|400");
  store_free(store);
}

static void add_old_ion_event(Builder *b, int64_t ts, int32_t tid, int64_t change, int64_t before) {
  enum { SHRINK = 314, GROW = 315 };
  Writer *event = builder_ftrace(b, ts, 0, tid, change > 0 ? GROW : SHRINK);
  writer_string(event, 1, "system");
  writer_int(event, 2, llabs(change));
  writer_int(event, 3, before);
}

TEST(old_ion_events_are_attributed_and_not_paired) {
  Builder *b = android_builder(0);
  add_old_ion_event(b, 10, APP, 8, 100);
  add_old_ion_event(b, 20, FLINGER, -8, 108);
  Store *store = built_store(b);
  const Dmabufs *all = dmabufs(store);
  assert_int_equal(all->buffers.count, 2);
  assert_true(all->has_unpaired && all->first_total == 100 && all->buffers.items[1].size == -8);
  assert_int_equal(thread_tid(store, all->buffers.items[1].owner), FLINGER);
  assert_string_equal(store_string(store, all->buffers.items[0].heap), "ion.system");
  store_free(store);
}

enum { INODES = 40, EVENTS = 1500 };

static Store *random_ledger(Random *random, int lost_percent) {
  enum { OF_NO_PROCESS = 999 };
  static const int32_t threads[] = {APP, APP_RENDER, FLINGER, SYSTEM_BINDER, OF_NO_PROCESS};
  Builder *b = android_builder(0);
  int64_t sizes[INODES];
  for (size_t i = 0; i < INODES; i++) {
    sizes[i] = random_chance(random, 30) ? random_between(random, 1, 9) : 0;
    builder_earlier_dmabufs(b, sizes[i]);
  }
  for (int64_t i = 1; i <= EVENTS; i++) {
    uint64_t inode = i <= INODES ? (uint64_t)i - 1 : random_next(random) % INODES;
    int32_t tid = threads[random_next(random) % COUNT_OF(threads)];
    int64_t change = sizes[inode] ? -sizes[inode] : random_between(random, 1, 9);
    sizes[inode] += change;
    if (random_chance(random, lost_percent)) {
      builder_earlier_dmabufs(b, change);
    } else if (change > 0 && random_chance(random, 60)) {
      add_gralloc_buffer(b, i * 10, tid, inode, change);
    } else {
      builder_dmabuf(b, i * 10, tid, inode, change);
    }
  }
  return built_store(b);
}

TEST(live_buffers_add_up_to_the_kernels_total_in_every_grouping) {
  Random random = {3};
  Store *store = random_ledger(&random, 0);
  for (size_t i = 0; i < 60; i++) {
    ListQuery query = {&dmabuf_list, EVERY_ROW, .grouping = &dmabuf_list.kind->groupings[i % 4]};
    query.filter.live_at = random_between(&random, 0, EVENTS * 10 + 20);
    ListResult result = list_run(store, &query, NULL);
    int64_t total = dmabuf_total_at(store, query.filter.live_at);
    assert_int_equal(result.totals.weight, total);
    assert_int_equal(listing_totals(result.listing, &result.rows).weight, total);
    list_result_free(&result);
  }
  store_free(store);
}

TEST(the_peak_is_the_first_greatest_total_of_its_range) {
  Random random = {4};
  Store *store = random_ledger(&random, 0);
  for (int i = 0; i < 200; i++) {
    int64_t from = random_between(&random, 0, EVENTS * 10),
            to = random_between(&random, from, EVENTS * 11);
    DmabufPeak expected = {dmabuf_total_at(store, from), from}, peak = dmabuf_peak(store, from, to);
    VEC_EACH (event, &dmabufs(store)->events) {
      if (event->ts > from && event->ts <= to && event->total > expected.bytes) {
        expected = (DmabufPeak){event->total, event->ts};
      }
    }
    assert_int_equal(peak.bytes, expected.bytes);
    assert_int_equal(peak.ts, expected.ts);
  }
  store_free(store);
}

TEST(a_nameless_process_is_gralloc_while_it_serves_the_allocator_interface) {
  Builder *b = android_builder(0);
  builder_binder_call(b, 90, 20, APP, 95, 10, 900);
  builder_slice(b, 96, 8, 900, "HIDL::IAllocator::allocate::server");
  builder_dmabuf(b, 100, 900, 1, 8);
  builder_binder_call(b, 190, 20, APP, 195, 10, 900);
  builder_dmabuf(b, 200, 900, 2, 8);
  builder_binder_call(b, 290, 20, APP, 295, 10, 900);
  builder_slice(b, 296, 8, 900, "mali_gralloc_buffer_allocate");
  builder_dmabuf(b, 300, 900, 3, 8);
  assert_allocs(b, "100|8|1|200\n200|8|2|900\n300|8|3|200");
}

static int64_t held_by_processes(Store *store, int64_t ts) {
  int64_t sum = MAX(series_at(process_gauge(store, NO_ID, GAUGE_DMABUF), ts), 0);
  for (Id upid = 0; upid < process_rows(store); upid++) {
    sum += MAX(series_at(process_gauge(store, upid, GAUGE_DMABUF), ts), 0);
  }
  return sum;
}

static int64_t live_and_attributed(Store *store, int64_t ts) {
  int64_t sum = 0;
  VEC_EACH (buffer, &dmabufs(store)->buffers) {
    if (buffer->ts != NO_INT && buffer->start <= ts && ts < buffer->end) sum += buffer->size;
  }
  return sum;
}

TEST(the_totals_of_processes_add_up_to_the_ledgers_even_if_events_are_lost) {
  for (uint64_t seed = 1; seed <= 6; seed++) {
    Random random = {seed};
    int lost_percent = seed % 2 ? 0 : 10;
    Store *store = random_ledger(&random, lost_percent);
    bool is_short = false;
    for (int i = 0; i < 100; i++) {
      int64_t ts = random_between(&random, 0, EVENTS * 10 + 20);
      DmabufBalance balance = dmabuf_balance(store, ts);
      assert_int_equal(held_by_processes(store, ts), balance.attributed);
      assert_int_equal(live_and_attributed(store, ts), balance.attributed);
      is_short |= balance.attributed + balance.older != dmabuf_total_at(store, ts);
    }
    assert_int_equal(is_short, lost_percent > 0);
    store_free(store);
  }
}

TEST(the_charts_of_groups_add_up_to_the_kernels_total) {
  Random random = {7};
  Store *store = random_ledger(&random, 0);
  for (size_t i = 0; i < dmabuf_list.kind->grouping_count; i++) {
    ListQuery query = {&dmabuf_list, EVERY_ROW, .grouping = &dmabuf_list.kind->groupings[i]};
    ListResult result = list_run(store, &query, NULL);
    for (int64_t ts = 0; ts < (int64_t)EVENTS * 10; ts += 97) {
      int64_t sum = 0;
      VEC_EACH (chart, &result.listing->charts) sum += series_at(chart, ts);
      assert_int_equal(sum, dmabuf_total_at(store, ts));
    }
    list_result_free(&result);
  }
  store_free(store);
}

TEST(a_server_whose_name_is_cut_short_is_not_blamed_silently) {
  Store *store = loaded_store(TEXT(
      "# tracer: nop\n"
      " app-20 (20) [000] .... 1.0: binder_transaction: transaction=1 dest_node=1 dest_proc=50 "
      "dest_thread=0 reply=0 flags=0x10 code=0x1\n"
      " vendor.qti.hard-50 (50) [000] .... 1.1: dma_heap_stat: inode=1 len=8B total_allocated=8B\n"
      " vendor.qti.hard-50 (50) [000] .... 1.2: binder_transaction_received: transaction=1\n"
      " vendor.qti.hard-50 (50) [000] .... 1.3: dma_heap_stat: inode=2 len=8B total_allocated=16B\n"
      " app-20 (20) [000] .... 1.4: binder_transaction: transaction=2 dest_node=1 dest_proc=60 "
      "dest_thread=0 reply=0 flags=0x10 code=0x1\n"
      " cameraserver-60 (60) [000] .... 1.5: binder_transaction_received: transaction=2\n"
      " cameraserver-60 (60) [000] .... 1.6: dma_heap_stat: inode=3 len=8B total_allocated=24B\n"));
  const Dmabuf *buffers = dmabufs(store)->buffers.items;
  assert_int_equal(buffers[0].attribution, ATTRIBUTION_DIRECT);
  assert_string_equal(attribution_name(buffers[1].attribution), "no_process_name");
  assert_int_equal(thread_tid(store, buffers[1].owner), 50);
  assert_int_equal(buffers[2].attribution, ATTRIBUTION_DIRECT);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(a_server_whose_name_is_cut_short_is_not_blamed_silently),
          cmocka_unit_test(the_totals_of_processes_add_up_to_the_ledgers_even_if_events_are_lost),
          cmocka_unit_test(the_charts_of_groups_add_up_to_the_kernels_total),
          cmocka_unit_test(a_nameless_process_is_gralloc_while_it_serves_the_allocator_interface),
          cmocka_unit_test(a_gralloc_buffer_and_its_free_are_charged_to_the_caller),
          cmocka_unit_test(gralloc_is_recognised_wherever_it_is_installed),
          cmocka_unit_test(nested_and_unfinished_replies_neither_double_nor_lose_a_buffer),
          cmocka_unit_test(without_binder_events_the_buffer_says_so),
          cmocka_unit_test(a_buffer_from_before_the_trace_is_listed_but_has_no_owner),
          cmocka_unit_test(lost_events_never_give_an_inode_two_lives_at_once),
          cmocka_unit_test(ion_buffers_pair_by_id_apart_from_inodes),
          cmocka_unit_test(old_ion_events_are_attributed_and_not_paired),
          cmocka_unit_test(live_buffers_add_up_to_the_kernels_total_in_every_grouping),
          cmocka_unit_test(the_peak_is_the_first_greatest_total_of_its_range))
