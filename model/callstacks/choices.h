// The processes, heaps and threads that a query covers, for headings and pickers.
#pragma once

#include "model/callstacks/query.h"
#include "model/names.h"

typedef enum { CHOOSE_PROCESS, CHOOSE_HEAP, CHOOSE_THREAD } ChoiceKind;

typedef struct {
  Name label;
  Id id;           // A upid, a utid, or the StringId of a heap's name.
  int64_t weight;  // Unreleased bytes at the query's dump, or samples.
} StackChoice;

typedef struct {
  VEC(StackChoice) all;
} StackChoices;

// Heaviest first.
StackChoices stack_choices(const StackSource *source, const StackQuery *query, ChoiceKind kind);
// Each dump in order, with its number as the id, over the query's heaps.
StackChoices stack_dump_choices(Store *store, const StackQuery *query);
void stack_choices_free(StackChoices *choices);

// What could be chosen in place of the query's processes, and of its heap or thread.
typedef struct {
  StackChoices processes, parts;
  Id part;  // The one that the query has chosen, or NO_ID.
} StackMenus;

StackMenus stack_menus(const StackSource *source, const StackQuery *query);
void stack_menus_free(StackMenus *menus);

// Fails, saying what there is, if the query names a heap, thread or dump that the trace lacks.
bool stack_query_check(const StackQuery *query, const StackSource *source, Error *error);
