#include "model/why/cpu_holder.h"

// How many runs began by `ts`, which is no earlier than at the last call.
static Id runs_begun(CpuReader *reader, int64_t ts) {
  const Store *store = reader->store;
  size_t begun = reader->runs_begun, count = sched_rows(store), reach = 1;
  for (; begun + reach <= count && sched_ts(store, (Id)(begun + reach - 1)) <= ts; reach *= 2) {
    begun += reach;
  }
  while (reach /= 2) {
    if (begun + reach <= count && sched_ts(store, (Id)(begun + reach - 1)) <= ts) begun += reach;
  }
  return reader->runs_begun = (Id)begun;
}

Id cpu_holder(CpuReader *reader, Id ucpu, int64_t ts, int64_t *until) {
  const Store *store = reader->store;
  if (ucpu == NO_ID) return NO_ID;
  if (ucpu >= reader->places.count) vec_resize(&reader->places, ucpu + 1);
  CpuPlace *cpu = &reader->places.items[ucpu];
  Id begun = runs_begun(reader, ts), row = begun;
  while (row > cpu->searched && sched_ucpu(store, row - 1) != ucpu) row--;
  *cpu = (CpuPlace){begun, row > cpu->searched ? row : cpu->after_run};
  Id run = cpu->after_run - 1;
  int64_t dur = run == NO_ID ? 0 : sched_dur(store, run);
  int64_t end = run == NO_ID ? ts : store_span_end(store, sched_ts(store, run), dur);
  // A run with no duration lost its end, unless it is its CPU's last.
  if (end > ts && (dur >= 0 || run_is_last(reader->states, store, run))) {
    *until = MIN(*until, end);
    return sched_utid(store, run);
  }
  for (row = begun; row < sched_rows(store) && sched_ts(store, row) < *until; row++) {
    if (sched_ucpu(store, row) == ucpu) *until = sched_ts(store, row);
  }
  return NO_ID;
}
