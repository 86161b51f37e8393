// The facts of a head that say where time and memory went.
#pragma once

#include "model/summary/head.h"

// Fills FACT_CPU and FACT_BUSIEST from scheduling or, without it, FACT_SLICES from slices. Shares
// are in no order, a name may repeat, and they have no text yet.
void add_time_facts(Head *head, Store *store, const Scope *scope);
void add_memory_fact(Head *head, Store *store, const Scope *scope);
