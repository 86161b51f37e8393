// Processes, their kills and the system's memory, as lists.
#pragma once

#include "model/lists/lists.h"
#include "model/processes/growers.h"

// Row N of kill_list is entry N of kills(). grower_list has those that grew before one of them.
extern const ListSource process_list, kill_list, grower_list, meminfo_list;

// The names of process_list's measures, as --measure takes them.
#define PROCESS_MEASURES "rss|footprint|anon|file|shmem|swap|dmabuf|dmabuf_rss|oom_score|cpu_time"

// Appends lines that each end in a newline: who was killed and when, by whom and why, its size.
void describe_victim(Store *store, const Kill *kill, Buffer *out);

// "1.2 GiB of 3.6 GiB available (-120 MiB), 1.0 GiB of swap used", at the end of the scope's time.
// Gives the series of what is available or else free. Without either, both are empty.
const Series *describe_system_memory(Store *store, const Scope *scope, Buffer *out);
