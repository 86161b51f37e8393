// The columns of a line, the spellings of events, and the lines that are no events.
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/text_stores.h"

#define AT(seconds) "  app-10 [001] " #seconds ": "
#define THREADS                                                                               \
  "SELECT tid, t.name, pid, p.name FROM thread t LEFT JOIN process p USING (upid) WHERE tid " \
  "ORDER BY tid"
#define SLICES "SELECT ts, dur, depth, name FROM slice"
#define EVENT_ARGS                                                                               \
  "SELECT name, key, display_value FROM ftrace_event JOIN args USING (arg_set_id) ORDER BY ts, " \
  "key"

TEST(columns_are_optional_and_a_task_holds_anything) {
  assert_text_gives(
      "capturing trace... done\n"
      "TRACE:\n"
      "     a-1 [b]-11    [000]     1.000001: one: x\n"
      "#c (2)-12    (   11) [001] dNh3.     2.5: ignored as a comment\n"
      " #c (2)-12    (   11) [001] dNh3.     2.5: two: x\n"
      "           <...>-13    (-------) [1023] ..s1 3.123456789999: three: x\n"
      "d-14[2]d..2. 4.0:four\n",
      "SELECT ts, e.name, cpu, common_flags, tid, t.name, pid, p.name FROM ftrace_event e "
      "JOIN thread t USING (utid) LEFT JOIN process p USING (upid)",
      "1000001000|one|0|0|11|a-1 [b]|11|a-1 [b]\n"
      "2500000000|two|1|9|12|#c (2)|11|a-1 [b]\n"
      "3123456789|three|1023|16|13|NULL|NULL|NULL\n"
      "4000000000|four|2|1|14|d|NULL|NULL");
}

TEST(a_name_in_an_event_outranks_the_column) {
  assert_text_gives(
      " stale-10 [0] 1.0: sched_waking: comm=Signal Catcher pid=10 prio=1\n"
      " staler-10 [0] 2.0: other: x\n",
      THREADS, "10|Signal Catcher|NULL|NULL");
  assert_text_gives(
      "com.example.long.name-10 (10) [0] 1.0: sched_waking: comm=ample.long.name pid=10\n", THREADS,
      "10|ample.long.name|10|com.example.long.name");
}

TEST(a_marker_from_a_pid_namespace_stays_on_its_thread) {
  assert_text_gives(
      " app-10 (9) [0] 1.0: tracing_mark_write: B|1|work\n"
      " app-10 (9) [0] 2.0: tracing_mark_write: E\n",
      "SELECT dur, tid, pid FROM slice JOIN thread_track t ON t.id = track_id "
      "JOIN thread USING (utid) JOIN process USING (upid)",
      "1000000000|10|9");
}

TEST(a_reused_tid_is_a_new_thread) {
  assert_text_gives(" b-20 (20) [0] 1.0: x: y\n"
                    AT(2.0) "sched_process_free: comm=a pid=20 prio=120\n"
                    " b-20 (20) [0] 3.0: x: y\n",
                    "SELECT ts, end_ts, upid FROM ftrace_event e JOIN thread USING (utid) "
                    "WHERE e.name = 'x'",
                    "1000000000|2000000000|1\n3000000000|NULL|2");
}

// Switches thread 10 out once in each state, and gives the states as they were understood.
static void assert_states(const char *printed, const char *understood) {
  Buffer text = {0};
  int second = 0;
  for (Text rest = text_of(printed); rest.length; second++) {
    Text word = text_cut(&rest, ' ');
    buffer_format(&text,
                  " a-10 [0] %d.0: sched_switch: prev_comm=a prev_pid=10 prev_prio=1 "
                  "prev_state=%.*s next_comm=b next_pid=0 next_prio=1\n",
                  second, TEXT_ARGS(word));
  }
  assert_text_gives(text.data, "SELECT group_concat(state, ' ') FROM thread_state", understood);
  buffer_free(&text);
}

TEST(states_are_letters_or_the_bits_of_the_kernel_that_they_imply) {
  assert_states("R R+ S D|K D|N I x Z P", "R R+ S DK I I x Z P");
  assert_states("K W p", "I R+ R+");
  assert_text_gives(AT(1.0) "sched_switch: a:10 [1] W ==> b:11 [1]\n" AT(
                        2.0) "sched_switch: b:11 [1] D|W ==> c:0 [1]\n",
                    "SELECT state FROM thread_state WHERE cpu IS NULL", "I\nDK");
  assert_states("0 1 64 130 4096 1026", "R S x DK R+ I");
  assert_states("0 64 130 2048", "R x DK R+");
  assert_states("0 64 130 1024", "R x DK R+");
  assert_states("0 64 128 256", "R P I R+");
}

TEST(flags_say_whether_an_interrupt_woke_a_thread) {
  assert_text_gives(
      " a-10 [0] d.h2 1.0: sched_wakeup: comm=b pid=21 prio=1 success=1 target_cpu=000\n"
      " a-10 [0] d..2 2.0: sched_wakeup: comm=b pid=22 prio=1 target_cpu=000\n"
      " a-10 [0] 3.0: sched_wakeup: Binder:1_2:23 [120] success=1 CPU:002\n",
      "SELECT tid, irq_context FROM thread_state JOIN thread USING (utid)", "21|1\n22|0\n23|NULL");
}

TEST(other_kernels_spell_events_otherwise) {
  assert_text_gives(
      AT(1.0) "rss_stat: mm_id=1 curr=1 type=MM_ANONPAGES size=4096B\n"
      AT(2.0) "rss_stat: member=0 size=8192B\n"
      AT(3.0) "gpu_frequency: gpu_freq=600000Khz gpu_id=0\n"
      AT(4.0) "cpu_frequency: state=300 vendor=1 cpu_id=2 more=3\n"
      AT(5.0) "dma_heap_stat: total_allocated=12288 len=4096 inode=7\n",
      "SELECT name, value FROM counter JOIN track t ON t.id = track_id ORDER BY ts, name",
      "mem.rss.anon|4096.0\nmem.rss.file|8192.0\ngpufreq|600000.0\ncpufreq|300.0\n"
      "mem.dma_heap|12288.0\nmem.dma_heap_change|4096.0");
  assert_text_gives(AT(1.0) "task_rename: oldcomm=app newcomm=new name oom_score_adj=0\n", THREADS,
                    "10|new name|NULL|NULL");
  assert_text_gives(
      AT(1.0) "mm_vmscan_direct_reclaim_begin: order=2 gfp_flags=GFP_USER|__GFP_ZERO\n",
      "SELECT key, display_value FROM slice JOIN args USING (arg_set_id) ORDER BY 1",
      "direct_reclaim_gfp_flags|GFP_USER|__GFP_ZERO\ndirect_reclaim_order|2");
}

TEST(what_perfettos_converter_prints_is_read) {
  assert_text_gives(
      " <unknown>-10 (10) [0] 1.0: task_newtask: pid=11 comm=a clone_flags=4001536\n"
      " <unknown>-10 (10) [0] 2.0: task_newtask: pid=12 comm=b clone_flags=16640\n"
      " <unknown>-10 (10) [0] 3.0: task_newtask: pid=13 comm=c clone_flags=1200011\n",
      THREADS, "10|NULL|10|NULL\n11|a|10|NULL\n12|b|12|b\n13|c|13|c");
  assert_text_gives(AT(1.0) "zero: flag=1 name=a b pid=10 value=0\n"
                    AT(2.0) "mali_tracing_mark_write: name=c pid=10 type=66 value=0\n"
                    AT(3.0) "sde_tracing_mark_write: pid=10 trace_name=c trace_begin=0\n"
                    AT(4.0) "zero: flag=2 name= pid=10 value=0\n",
                    SLICES, "1000000000|3000000000|0|a b\n2000000000|1000000000|1|c");
}

TEST(markers_go_by_several_names) {
  assert_text_gives(AT(1.0) "0: B|10|a: b\n"
                    AT(2.0) "print: 0xffff00000819ff24s: B|10|c\n"
                    AT(3.0) "print: ip=0x1 buf=B|10|d\n"
                    AT(4.0) "0xffffffc0001: E\n"
                    AT(5.0) "tracing_mark_write.llvm.12: E|10\n"
                    AT(6.0) "print: E|10|a: b\n"
                    " dummy-0000 [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\n",
                    "SELECT (ts - trace_start()) / 1000000000, dur / 1000000000, name FROM slice",
                    "0|5|a: b\n1|3|c\n2|1|d");
}

TEST(any_event_is_listed_with_its_fields) {
  assert_text_gives(AT(1.0) "vendor_event: lead in key=two words, n=-5 big=0xffffffff00000000\n"
                    AT(2.0) "binder_transaction_received: transaction=5 extra=6\n"
                    AT(3.0) "cpu_idle <-start_secondary\n"
                    AT(4.0) "sys_read -> 0x3\n"
                    AT(5.0) "sched_wakeup: a:b:23 [120]<CANT FIND FIELD success> CPU:002\n",
                    EVENT_ARGS,
                    "vendor_event|big|18446744069414584320\nvendor_event|key|two words\n"
                    "vendor_event|n|-5\nvendor_event|text|lead in\n"
                    "binder_transaction_received|debug_id|5\nbinder_transaction_received|extra|6\n"
                    "function|text|cpu_idle <-start_secondary\nsys_read|text|-> 0x3\n"
                    "sched_wakeup|comm|a:b\nsched_wakeup|pid|23\nsched_wakeup|prio|120\n"
                    "sched_wakeup|target_cpu|2");
}

TEST(losses_and_bad_lines_are_counted) {
  assert_text_gives("adb: some warning\n"
                    "# tracer: nop\n"
                    "# entries-in-buffer/entries-written: 100/175   #P:4\n"
                    "CPU:1 [LOST 20 EVENTS]\n"
                    "CPU:1 [3 EVENTS DROPPED]\n"
                    "CPU:2 [LOST EVENTS]\n"
                    "##### CPU 3 buffer started ####\n"
                    AT(1.0) "cpu_idle: state=1\n"
                    " => do_idle\n"
                    "\n"
                    "the second line of something\n"
                    " app-10 [1024] 1.0: cpu_idle: state=1 cpu_id=0\n"
                    " app-10 [0] 99999999999.0: cpu_idle: state=1 cpu_id=0\n",
                    COUNTED_STATS,
                    "ftrace_cpu_has_data_loss|1|1\nftrace_cpu_has_data_loss|2|1\n"
                    "ftrace_event_malformed|NULL|1\ntext_cpu_started_late|3|1\n"
                    "text_events_lost|1|23\ntext_events_overwritten|NULL|75\n"
                    "text_line_unreadable|NULL|3");
}

TEST(an_endless_line_is_skipped) {
  Buffer text = {0};
  buffer_add_string(&text, AT(1.0) "0: B|10|first\n" AT(2.0) "0: B|10|");
  while (text.length < 3 << 20) buffer_add_string(&text, "[0] -1 [0] ");
  buffer_add_string(&text, "\n" AT(3.0) "0: E\n");
  assert_text_gives(text.data, SLICES, "1000000000|2000000000|0|first");
  assert_text_gives(text.data, COUNTED_STATS, "text_line_unreadable|NULL|1");
  buffer_free(&text);
}

TEST(a_last_line_without_its_newline_counts_unless_a_number_may_be_cut) {
  assert_text_gives(AT(1.0) "0: B|10|a\n" AT(2.0) "0: E|1", "SELECT dur FROM slice", "1000000000");
  assert_text_gives(AT(1.0) "0: C|10|a|5\n" AT(2.0) "0: C|10|a|6", "SELECT value FROM counter",
                    "5.0");
  assert_text_gives(AT(1.0) "ion_stat: buffer_id=1 len=5B total_allocated=5B",
                    "SELECT count(*) FROM counter", "2");
}

TEST(text_without_times_is_refused_with_the_cure) {
  assert_text_refused("# tracer: nop\n app-10 [000] d..2 123456789: cpu_idle: state=1 cpu_id=0\n",
                      "trace_clock");
  assert_text_refused("# tracer: function_graph\n 0)   1.500 us    |  f();\n", "funcgraph-abstime");
  assert_text_gives("# tracer: nop\n#\n", "SELECT count(*) FROM ftrace_event", "0");
}

TEST(function_graph_calls_are_slices) {
  assert_text_gives(
      "# tracer: function_graph\n"
      " 1.000010 |   1)   ping-19    |  ..s. |               |  outer [mod]() {\n"
      " 1.000011 |   1)   ping-19    |  ..s. |   1.700 us    |    first();\n"
      " 1.000012 |   1)   ping-19    |  ..s. |   0.500 us    |    second();\n"
      " 1.000013 |   1)   ping-19    |  ..s. |               |    /* cpu_idle: state=1 cpu_id=1 "
      "*/\n"
      " 1.000045 |   1)   ping-19    |  ..s. | + 35.582 us   |  } /* outer [mod] */\n"
      " ------------------------------------------\n"
      " 1)   ping-19    =>   cat-21  \n"
      " ------------------------------------------\n"
      "\n"
      " 2.000000 |   1)   ==========> |\n"
      " 2.000000 |   1) # 1234 us    |  on_cat();\n"
      " 3.000000 |   2)   1.000 us    |  on_unknown();\n"
      " sh-22 [000] 4.000000: funcgraph_entry:                   |  from_trace_cmd() {\n"
      " sh-22 [000] 4.000003: funcgraph_exit:         2.250 us   |  }\n",
      "SELECT ts, dur, depth, s.name, tid FROM slice s LEFT JOIN thread_track t ON t.id = track_id "
      "LEFT JOIN thread USING (utid) UNION ALL SELECT ts, value, 0, 0, 0 FROM counter "
      "UNION ALL SELECT 0, value, 0, name, 0 FROM stats WHERE value AND severity != 'info'",
      "1000010000|35582|0|outer [mod]|19\n1000011000|1700|1|first|19\n1000012700|500|1|second|19\n"
      "2000000000|1234000|0|on_cat|21\n3000000000|1000|0|on_unknown|NULL\n"
      "4000000000|2250|0|from_trace_cmd|22\n1000013000|1.0|0|0|0");
}

TEST(a_last_line_that_shows_that_it_is_whole_needs_no_newline) {
#define EARLIER                                                             \
  AT(1.0)                                                                   \
  "cpu_idle: state=1 cpu_id=1\n" AT(1.1) "cpu_idle: state=1 cpu_id=2\n" AT( \
      1.2) "cpu_idle: state=1 cpu_id=21\n" AT(1.3) "0: B|10|a\n" AT(2.0)
  assert_text_gives(EARLIER "cpu_idle: state=7 cpu_id=1", "SELECT max(value) FROM counter", "7.0");
  assert_text_gives(EARLIER "cpu_idle: state=7 cpu_id=1", COUNTED_STATS, "");
  assert_text_gives(EARLIER "0: E|10", COUNTED_STATS, "");
  assert_text_gives(EARLIER "sched_waking: comm=a pid=1 prio=9 target_cpu=001", COUNTED_STATS, "");
  assert_text_gives(EARLIER "ion_stat: buffer_id=1 len=5B total_allocated=5B", COUNTED_STATS, "");
  const char *in_doubt = "text_last_line_unended|NULL|1\ntrace_truncated|NULL|1";
  assert_text_gives(EARLIER "cpu_idle: state=7 cpu_id=2", COUNTED_STATS, in_doubt);
  assert_text_gives(EARLIER "0: E|1", COUNTED_STATS, in_doubt);
  assert_text_gives(EARLIER "ion_stat: buffer_id=1 len=5B", COUNTED_STATS, in_doubt);
  check_text(TEXT(EARLIER "0: E\n\0\0\0"), COUNTED_STATS, "", __FILE__, __LINE__);
}

TEST(lines_may_end_in_a_carriage_return_alone) {
#define LINES "# tracer: nop\r" AT(1.0) "0: B|10|a\r" AT(2.0) "0: E\r"
  assert_text_gives(LINES, SLICES, "1000000000|1000000000|0|a");
  assert_text_gives(LINES, COUNTED_STATS, "");
  assert_text_gives("<html>\r<script class=\"trace-data\" type=\"application/text\">\r" LINES
                    "</script>\r\n",
                    SLICES, "1000000000|1000000000|0|a");
}

TEST(a_first_task_may_look_like_another_format) {
  assert_text_gives("{a-1 [0] 1.0: 0: B|1|a\n", "SELECT name FROM slice", "a");
}

RUN_TESTS(cmocka_unit_test(a_last_line_that_shows_that_it_is_whole_needs_no_newline),
          cmocka_unit_test(lines_may_end_in_a_carriage_return_alone),
          cmocka_unit_test(a_first_task_may_look_like_another_format),
          cmocka_unit_test(columns_are_optional_and_a_task_holds_anything),
          cmocka_unit_test(a_name_in_an_event_outranks_the_column),
          cmocka_unit_test(a_marker_from_a_pid_namespace_stays_on_its_thread),
          cmocka_unit_test(a_reused_tid_is_a_new_thread),
          cmocka_unit_test(states_are_letters_or_the_bits_of_the_kernel_that_they_imply),
          cmocka_unit_test(flags_say_whether_an_interrupt_woke_a_thread),
          cmocka_unit_test(other_kernels_spell_events_otherwise),
          cmocka_unit_test(what_perfettos_converter_prints_is_read),
          cmocka_unit_test(markers_go_by_several_names),
          cmocka_unit_test(any_event_is_listed_with_its_fields),
          cmocka_unit_test(losses_and_bad_lines_are_counted),
          cmocka_unit_test(an_endless_line_is_skipped),
          cmocka_unit_test(a_last_line_without_its_newline_counts_unless_a_number_may_be_cut),
          cmocka_unit_test(text_without_times_is_refused_with_the_cure),
          cmocka_unit_test(function_graph_calls_are_slices))
