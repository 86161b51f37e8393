// systrace's HTML reports.
#include <zlib.h>

#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/text_stores.h"

#define PAGE                                                             \
  "<!DOCTYPE html>\n<html>\n<script>find('<script class=\"trace-data\" " \
  "type=\"application/text\">');</script>\n"
#define SECTION(content) \
  "  <script class=\"trace-data\" type=\"application/text\">\n" content "  </script>\n"
#define WORK                                                 \
  "# tracer: nop\n"                                          \
  " <11>-11 [000] 5.000100: tracing_mark_write: B|10|work\n" \
  " <11>-11 [000] 5.000300: tracing_mark_write: E\n"
#define PROCESSES "USER PID PPID VSZ RSS WCHAN PC S NAME COMM\n"
#define THREADS "USER PID TID CMD\n"
#define SLICES "SELECT ts, dur, name FROM slice"
#define WORK_SLICE "5000100000|200000|work"
#define TASKS                                                                                \
  "SELECT tid, t.name, p.pid, p.name, parent.pid FROM thread t JOIN process p USING (upid) " \
  "LEFT JOIN process parent ON parent.upid = p.parent_upid WHERE tid >= 10 ORDER BY tid"

TEST(the_process_list_names_processes_and_threads) {
  assert_text_gives(
      PAGE SECTION(
          WORK
          " sh-11 [000] 6.0: task_newtask: pid=30 comm=zygote clone_flags=11 oom_score_adj=0\n")
          SECTION("CGROUP DUMP\n# subsys_name hierarchy\ncpuset 3\n")
              SECTION("PROCESS DUMP\n" PROCESSES
                      "u0_a1 10 1 100 20 SyS_epoll_wait 0 S com.example.app app_process64\n"
                      "root 20 2 0 0 0 S [kworker/0:1] [kworker/0:1]\n"
                      "root x y 0 0 0 0 S damaged damaged\n" THREADS
                      "u0_a1 10 10 com.example.app\nu0_a1 10 12 Signal Catcher\n" PROCESSES
                      "u0_a2 30 10 100 20 0 0 R com.example.started.later app_process64\n"),
      TASKS,
      "10|com.example.app|10|com.example.app|1\n11|sh|10|com.example.app|1\n"
      "12|Signal Catcher|10|com.example.app|1\n20|NULL|20|kworker/0:1|2\n"
      "30|zygote|30|com.example.started.later|10");
}

TEST(an_old_process_list_has_threads_as_children) {
#define HEADER "USER PID PPID VSIZE RSS WCHAN PC NAME\n"
#define APP "u0_a1 10 1 100 20 ffffffff 4001 S com.example.app\n"
  assert_text_gives(PAGE SECTION("PROCESS DUMP\n" HEADER APP HEADER APP
                                 "u0_a1 11 10 100 20 ffffffff 4001 S Signal Catcher\n")
                        SECTION(WORK),
                    TASKS, "10|NULL|10|com.example.app|1\n11|Signal Catcher|10|com.example.app|1");
}

TEST(the_oldest_reports_hold_a_string) {
  assert_text_gives(
      "<html>\n<script>if (linuxPerfData) show();\n  var linuxPerfData = \"\\\r\n"
      "# tracer: nop\\n\\\r\n"
      " a-11 [000] 5.000100: 0: B|10|say \"x\";\\n\\\r\n"
      " a-11 [000] 5.000300: 0: E\\n\";\r\n"
      " a-11 [000] 6.0: 0: B|10|outside\n</script>\n",
      SLICES, "5000100000|200000|say \"x\";");
  const char *unescaped =
      "<html>\n<script>\nvar linuxPerfData = \"\\\n" WORK "</script>\n</html>\n";
  assert_text_gives(unescaped, SLICES, WORK_SLICE);
  assert_text_gives(unescaped, COUNTED_STATS, "");
}

#define CHROME                                                                                  \
  "{\"traceEvents\": [{\"ph\": \"X\", \"pid\": 10, \"tid\": 11, \"ts\": 2000150, \"dur\": 50, " \
  "\"name\": \"inner\"}]}"
#define SYNC " a-11 [000] 5.000000: tracing_mark_write: trace_event_clock_sync: parent_ts=2.0\n"

TEST(json_is_applied_in_order_on_the_kernels_clock) {
  const char *report = PAGE SECTION(CHROME) SECTION(SYNC WORK) SECTION(
      "{\"traceEvents\": [{\"ph\": \"X\", \"pid\": 7, \"tid\": 7, \"ts\": 99999999, \"dur\": 1, "
      "\"name\": \"on the host\"}], \"metadata\": {\"clock-domain\": \"SYSTRACE\"}}");
  assert_text_gives(report, "SELECT ts, dur, depth, name FROM slice",
                    "5000100000|200000|0|work\n5000150000|50000|1|inner");
  assert_text_gives(report, "SELECT count(*) FROM ftrace_event", "3");
  assert_text_gives(report, COUNTED_STATS, "");
}

static void add_packed_section(Buffer *page, const char *content, bool damaged) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  uint8_t packed[512] = {0};
  z_stream stream = {(Bytef *)content, (uInt)strlen(content), .next_out = packed,
                     .avail_out = sizeof packed - 2};
  require(deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  require(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  packed[stream.total_out - 8] ^= damaged;  // Its checksum.
  buffer_add_string(page, "<script id=\"viewer-data\" type=\"text/plain\">\n");
  for (size_t bit = 0; bit < stream.total_out * 8; bit += 6) {
    buffer_add_byte(page,
                    digits[(packed[bit / 8] << 8 | packed[bit / 8 + 1]) >> (10 - bit % 8) & 63]);
  }
  buffer_add_string(page, "=\n</script>\n");
  deflateEnd(&stream);
}

TEST(sections_may_be_gzipped_and_in_base64) {
  Buffer page = {0};
  buffer_add_string(&page, PAGE);
  add_packed_section(&page, SYNC WORK, false);
  add_packed_section(&page, CHROME, false);
  assert_text_gives(page.data, SLICES, WORK_SLICE "\n5000150000|50000|inner");
  assert_text_gives(page.data, COUNTED_STATS, "");
  add_packed_section(&page, "# tracer: nop\n", true);
  assert_text_gives(page.data, COUNTED_STATS, "text_section_damaged|NULL|1");
  buffer_free(&page);
}

TEST(a_long_viewer_is_passed_over) {
  Buffer page = {0};
  buffer_add_string(&page, PAGE);
  while (page.length < 5 << 20) buffer_add_string(&page, "function f(){return 1}");
  buffer_add_string(&page, "\n" SECTION(WORK));
  assert_text_gives(page.data, SLICES, WORK_SLICE);
  buffer_free(&page);
}

TEST(another_page_is_refused) { assert_text_refused(PAGE "</html>\n", "no systrace data"); }

RUN_TESTS(cmocka_unit_test(the_process_list_names_processes_and_threads),
          cmocka_unit_test(an_old_process_list_has_threads_as_children),
          cmocka_unit_test(the_oldest_reports_hold_a_string),
          cmocka_unit_test(json_is_applied_in_order_on_the_kernels_clock),
          cmocka_unit_test(sections_may_be_gzipped_and_in_base64),
          cmocka_unit_test(a_long_viewer_is_passed_over), cmocka_unit_test(another_page_is_refused))
