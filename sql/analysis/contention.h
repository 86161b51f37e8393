// Waits for a lock, from the slices that the Android runtime (ART) writes while a thread waits:
//   monitor contention with owner NAME (TID) at METHOD(SOURCE) waiters=N blocking from
//   METHOD(SOURCE) Lock contention on LOCK (owner tid: TID)
// The first is for a Java monitor and usually has one of the second inside it.
#pragma once

#include "sql/store/store.h"

// The LOCK of a wait for a Java monitor.
#define MONITOR_MUTEX TEXT("a monitor lock")

// A place in Java code. Each text has NULL data if the slice does not give it.
typedef struct {
  Text method;        // "void com.a.B.run(int)"
  Text short_method;  // "com.a.B.run"
  Text source;        // "B.java:12"
} JavaSite;

// What a slice's name says. The texts point into the name.
typedef struct {
  bool is_monitor;
  Text lock;          // "thread list lock"; NULL data for a monitor.
  Text owner_name;    // The owner's Java thread name; a monitor's only.
  int64_t owner_tid;  // NO_INT if ART did not know it.
  int64_t waiters;    // Threads that were already waiting, or NO_INT.
  JavaSite owner, waiter;
} Contention;

// False if this is not the name of a contention slice.
bool contention_parse(Text name, Contention *contention);

// Whether `slice` is a wait for a lock. If so, it is described by the monitor slice around it, if
// there is one, which says more than the `Lock contention` inside. Unlike the name
// alone, this gives a true tid or none: before Android 14 a monitor's TID may be ART's own number.
bool contention_of_slice(Store *store, Id slice, Contention *contention);

// The thread that held the lock when `slice` began to wait for it, or NO_ID.
Id contention_owner(Store *store, Id slice, const Contention *contention);

// system_server names its main monitors with a slice `NAME_lock_acquire` before the wait and a
// `NAME_lock_held` after it. Gives that NAME, or NULL data.
Text contention_monitor_name(Store *store, Id slice);

// Every wait in time order, once: a `Lock contention` slice in a monitor's is left out.
const IdVec *contention_slices(Store *store);
