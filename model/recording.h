// The lines of trace config that record what each view shows. docs/recording.md has them too.
//
// Perfetto's own parser reads them, which is narrower than protoc's: it has no [a, b] lists, and
// only recent releases join adjacent strings. A string may be wrapped at its spaces.
#pragma once

// clang-format off
#define SOURCE_CONFIG(name, options, lines) \
  "data_sources { config { name: \"" name "\" " options " {\n" lines "} } }\n"
#define PLAIN_SOURCE_CONFIG(name) "data_sources { config { name: \"" name "\" } }\n"
#define FTRACE_CONFIG(lines) SOURCE_CONFIG("linux.ftrace", "ftrace_config", lines)
#define FTRACE_EVENT_LINE(name) "  ftrace_events: \"" name "\"\n"
#define CATEGORY_LINE(name) "  atrace_categories: \"" name "\"\n"
#define APPS_LINE(name) "  atrace_apps: \"" name "\"\n"

#define SLICE_CONFIG                                                                             \
  FTRACE_CONFIG(FTRACE_EVENT_LINE("sched/sched_switch") FTRACE_EVENT_LINE("sched/sched_waking")  \
                FTRACE_EVENT_LINE("sched/sched_blocked_reason") CATEGORY_LINE("am")              \
                CATEGORY_LINE("view") CATEGORY_LINE("dalvik") CATEGORY_LINE("binder_driver")     \
                APPS_LINE("*"))                                                                  \
  PLAIN_SOURCE_CONFIG("linux.process_stats") PLAIN_SOURCE_CONFIG("track_event")

#define STARTUP_CONFIG FTRACE_CONFIG(CATEGORY_LINE("am") CATEGORY_LINE("wm") APPS_LINE("*"))
#define FRAME_CONFIG                                                       \
  FTRACE_CONFIG(CATEGORY_LINE("gfx") CATEGORY_LINE("view") APPS_LINE("*")) \
  PLAIN_SOURCE_CONFIG("android.surfaceflinger.frametimeline")
#define BINDER_CONFIG FTRACE_CONFIG(CATEGORY_LINE("binder_driver") CATEGORY_LINE("aidl"))
#define LOCK_CONFIG FTRACE_CONFIG(CATEGORY_LINE("dalvik") APPS_LINE("*"))
#define LOG_CONFIG                                   \
  SOURCE_CONFIG("android.log", "android_log_config", \
                "  log_ids: LID_DEFAULT log_ids: LID_SYSTEM log_ids: LID_CRASH\n")

#define DMABUF_CONFIG                                                                            \
  FTRACE_CONFIG(FTRACE_EVENT_LINE("dmabuf_heap/dma_heap_stat") FTRACE_EVENT_LINE("ion/ion_stat") \
                CATEGORY_LINE("binder_driver"))                                                  \
  PLAIN_SOURCE_CONFIG("linux.process_stats")
#define KILL_CONFIG                                                                              \
  FTRACE_CONFIG(CATEGORY_LINE("memory") APPS_LINE("lmkd") FTRACE_EVENT_LINE("oom/mark_victim")   \
                FTRACE_EVENT_LINE("lowmemorykiller/lowmemory_kill"))
#define PROCESS_STATS_CONFIG                                   \
  SOURCE_CONFIG("linux.process_stats", "process_stats_config", \
                "  scan_all_processes_on_start: true\n"        \
                "  proc_stats_poll_ms: 1000\n")
#define MEMINFO_CONFIG \
  SOURCE_CONFIG("linux.sys_stats", "sys_stats_config", "  meminfo_period_ms: 1000\n")

#define HEAP_CONFIG                                        \
  SOURCE_CONFIG("android.heapprofd", "heapprofd_config",   \
                "  process_cmdline: \"com.example.app\"\n" \
                "  sampling_interval_bytes: 4096\n"        \
                "  continuous_dump_config { dump_interval_ms: 2000 }\n")
#define CPU_SAMPLE_CONFIG                          \
  SOURCE_CONFIG("linux.perf", "perf_event_config", \
                "  timebase { frequency: 100 }\n"  \
                "  callstack_sampling { scope { target_cmdline: \"com.example.app\" } }\n")

#define CHROME_MEMORY_CONFIG                                                                  \
  SOURCE_CONFIG("org.chromium.memory_instrumentation", "chrome_config",                       \
                "  trace_config: \"{\\\"included_categories\\\": "                            \
                "[\\\"disabled-by-default-memory-infra\\\"], \\\"memory_dump_config\\\": "    \
                "{\\\"triggers\\\": [{\\\"mode\\\": \\\"detailed\\\", "                       \
                "\\\"type\\\": \\\"periodic_interval\\\", "                                   \
                "\\\"min_time_between_dumps_ms\\\": 5000}]}}\"\n")                            \
  SOURCE_CONFIG("track_event", "track_event_config",                                          \
                "  enabled_categories: \"disabled-by-default-memory-infra\"\n")
// clang-format on
