// grow threads|names|dumps COUNT > TRACE
// Writes a trace that is large in one of the ways that repeating a real one does not make it.
#include <inttypes.h>
#include <stdio.h>

#include "importers/builder/builder.h"

enum { START = 1000000000, STEP = 100000, CPUS = 8, APP = 1000 };

// Each thread is born, is woken by the one before, works, calls a server, logs and ends. A hundred
// make a process.
static void add_threads(Builder *builder, int32_t count) {
  enum { SERVER = 500, THREADS_EACH = 100 };
  builder_process(builder, SERVER, "system_server");
  for (int32_t i = 0; i < count; i++) {
    int32_t tid = APP + i, pid = tid - i % THREADS_EACH;
    int64_t ts = START + (int64_t)i * STEP;
    uint32_t cpu = (uint32_t)i % CPUS;
    char name[32];
    snprintf(name, sizeof name, tid == pid ? "com.example.app%d" : "worker-%d", i);
    if (tid == pid) {
      builder_fork(builder, ts, SERVER, pid, name);
      builder_process_at(builder, ts + 1, pid, SERVER, 10000 + i / THREADS_EACH, name);
    } else {
      builder_new_thread(builder, ts, pid, tid, name);
      builder_thread_at(builder, ts + 1, tid, pid, name);
    }
    builder_run(builder, ts + 1000, 20000, cpu, tid, "S");
    builder_slice(builder, ts + 2000, 80000, tid, "work");
    builder_binder_call(builder, ts + 20000, 40000, tid, ts + 25000, 30000, SERVER);
    builder_waking(builder, ts + 55000, cpu, SERVER, tid);
    builder_run(builder, ts + 58000, 30000, cpu, tid, "S");
    builder_rss(builder, ts + 83000, tid, 1, (int64_t)(i % THREADS_EACH + 1) << 20);
    builder_log(builder, ts + 84000, tid, 'I', "worker", "done");
    if (tid != pid) builder_exit(builder, ts + 90000, tid);
  }
}

static void add_names(Builder *builder, int32_t count) {
  builder_process(builder, APP, "com.example.app");
  for (int32_t i = 0; i < count; i++) {
    int64_t ts = START + (int64_t)i * STEP;
    char name[48];
    snprintf(name, sizeof name, "Decode image %08" PRIx32 ".png", (uint32_t)i * 2654435761u);
    if (i % 10 == 0) builder_run(builder, ts, 9 * STEP, 0, APP, "S");
    builder_slice(builder, ts + 10, 100 + i % 9973, APP, name);
  }
}

// Of each dump's stacks, one leaks, one is new, and the rest hold steady.
static void add_dumps(Builder *builder, int32_t count) {
  enum { STACKS = 50 };
  builder_process(builder, APP, "com.example.app");
  for (int32_t dump = 0; dump < count; dump++) {
    char stacks[STACKS][64];
    BuilderHeapSample samples[STACKS];
    for (int i = 0; i < STACKS; i++) {
      snprintf(stacks[i], sizeof stacks[i], "main;loop;stage%d;step%d;malloc", i % 7,
               i == 1 ? STACKS + dump : i);
      int64_t made = dump + 1, freed = i ? dump : 0;
      samples[i] = (BuilderHeapSample){stacks[i], made * 4096, freed * 4096, made, freed};
    }
    BuilderHeapDump head = {.ts = START + (int64_t)dump * 1000 * STEP, .pid = APP};
    builder_heap_samples(builder, head, samples, STACKS);
  }
}

int main(int count, char **arguments) {
  const char *kind = count == 3 ? arguments[1] : "";
  void (*add)(Builder *, int32_t) = strcmp(kind, "threads") == 0 ? add_threads
                                    : strcmp(kind, "names") == 0 ? add_names
                                    : strcmp(kind, "dumps") == 0 ? add_dumps
                                                                 : NULL;
  int64_t size;
  if (!add || !text_to_int(text_of(arguments[2]), &size) || size < 1 || size > INT32_MAX / 2) {
    fprintf(stderr, "usage: %s threads|names|dumps COUNT > TRACE\n", arguments[0]);
    return 2;
  }
  Builder *builder = builder_new();
  add(builder, (int32_t)size);
  Text bytes = builder_bytes(builder);
  bool written = fwrite(bytes.data, 1, bytes.length, stdout) == bytes.length && !fflush(stdout);
  builder_free(builder);
  return !written;
}
