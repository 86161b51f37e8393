// The link between long work and the thread that watches it. Every function accepts NULL.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  atomic_uint permille;
  atomic_bool cancelled;
} Progress;

static inline void progress_report(Progress *progress, uint64_t done, uint64_t total) {
  if (!progress || !total) return;
  unsigned permille = done < total ? (unsigned)(1000.0 * (double)done / (double)total) : 1000;
  atomic_store_explicit(&progress->permille, permille, memory_order_relaxed);
}

static inline bool progress_cancelled(const Progress *progress) {
  return progress && atomic_load_explicit(&progress->cancelled, memory_order_relaxed);
}

static inline void progress_cancel(Progress *progress) {
  if (progress) atomic_store(&progress->cancelled, true);
}
