#include "importers/demo/script.h"

Script *script_new(Arena *arena) {
  Script *script = arena_zeroed(arena, sizeof *script);
  script->arena = arena;
  return script;
}

static void add(Script *script, Step step) {
  Step *added = arena_alloc(script->arena, sizeof step);
  *added = step;
  *(script->last ? &script->last->next : &script->first) = added;
  script->last = added;
}

void script_begin(Script *script, const char *name) {
  add(script, (Step){.kind = STEP_BEGIN, .text = name});
}

void script_end(Script *script) { add(script, (Step){.kind = STEP_END}); }

void script_instant(Script *script, const char *name) {
  add(script, (Step){.kind = STEP_INSTANT, .text = name});
}

void script_async(Script *script, bool begins, const char *name, int64_t cookie) {
  add(script,
      (Step){.kind = begins ? STEP_ASYNC_BEGIN : STEP_ASYNC_END, .text = name, .id = cookie});
}

void script_counter(Script *script, const char *name, int64_t value) {
  add(script, (Step){.kind = STEP_COUNTER, .text = name, .number = value});
}

void script_log(Script *script, char priority, const char *tag, const char *message) {
  add(script, (Step){.kind = STEP_LOG, .number = priority, .tag = tag, .text = message});
}

void script_dmabuf(Script *script, int64_t inode, int64_t size) {
  add(script, (Step){.kind = STEP_DMABUF, .id = inode, .number = size});
}

void script_work(Script *script, int64_t dur, const char *frames) {
  add(script, (Step){.kind = STEP_WORK, .number = dur, .text = frames});
}

void script_slice(Script *script, const char *name, int64_t dur, const char *frames) {
  script_begin(script, name);
  script_work(script, dur, frames);
  script_end(script);
}

void script_sleep(Script *script, int64_t dur) {
  add(script, (Step){.kind = STEP_SLEEP, .number = dur});
}

void script_read(Script *script, int count, int64_t dur, const char *function) {
  for (int i = 0; i < count; i++) {
    script_work(script, dur / 6, "do_page_fault@/kernel;handle_mm_fault@/kernel");
    add(script, (Step){.kind = STEP_DISK_WAIT, .number = dur, .text = function});
  }
}

void script_kernel_wait(Script *script, int64_t dur, const char *function) {
  add(script, (Step){.kind = STEP_KERNEL_WAIT, .number = dur, .text = function});
}

void script_lock(Script *script, Monitor *monitor, const char *site) {
  add(script, (Step){.kind = STEP_LOCK, .monitor = monitor, .text = site});
}

void script_unlock(Script *script, Monitor *monitor) {
  add(script, (Step){.kind = STEP_UNLOCK, .monitor = monitor});
}

void script_send(Script *script, StepKind how, Actor *target, const Script *job) {
  add(script, (Step){.kind = how, .target = target, .script = job});
}

void script_callback(Script *script, Callback *callback, void *context) {
  add(script, (Step){.kind = STEP_CALLBACK, .callback = callback, .context = context});
}
