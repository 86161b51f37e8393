#include "tests/support/kill_story.h"

enum { MEM_TOTAL = 1, MEM_AVAILABLE = 3, KIB_IN_MIB = 1024 };

static void sample(Builder *b, int64_t second, int32_t pid, int64_t anon, int64_t score) {
  builder_process_stats(b, MS(1000 * second), pid,
                        (BuilderProcessStats){.rss_kb = (anon + 10) * KIB_IN_MIB,
                                              .anon_kb = anon * KIB_IN_MIB,
                                              .file_kb = (int64_t)10 * KIB_IN_MIB,
                                              .swap_kb = KIB_IN_MIB,
                                              .oom_score_adj = score});
}

Builder *kill_story(int64_t growth) {
  Builder *b = android_builder(34);
  builder_process(b, LMKD, "/system/bin/lmkd");
  builder_process(b, VICTIM, "com.example.mail");
  builder_meminfo(b, MS(1000), MEM_TOTAL, (int64_t)2048 * KIB_IN_MIB);
  builder_meminfo(b, MS(1000), MEM_AVAILABLE, (int64_t)900 * KIB_IN_MIB);
  builder_meminfo(b, MS(20000), MEM_AVAILABLE, (int64_t)60 * KIB_IN_MIB);
  builder_meminfo(b, MS(31000), MEM_AVAILABLE, (int64_t)200 * KIB_IN_MIB);
  sample(b, 1, SYSTEM_SERVER, 100, -900);
  sample(b, 5, SYSTEM_SERVER, 500, -900);
  sample(b, 1, APP, 40, 0);
  sample(b, 15, APP, 40 + 2 * growth, 0);
  sample(b, 18, APP, 40 + growth, 0);
  sample(b, 1, VICTIM, 30, 905);
  builder_run(b, MS(2000), MS(3000), 0, APP, "S");
  builder_run(b, MS(4000), MS(2000), 1, APP_RENDER, "S");
  builder_slice(b, MS(21000), MS(1), LMKD, "lmk,600,3,905,900");
  builder_rss(b, MS(21002), VICTIM, 1, 0);
  builder_exit(b, MS(21003), VICTIM);
  return b;
}
