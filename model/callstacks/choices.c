#include "model/callstacks/choices.h"

#include <stdio.h>

#include "sql/base/units.h"

static StackChoice *find_choice(StackChoices *choices, Map *indexes, Id id) {
  size_t index = *map_slot(indexes, id, choices->all.count);
  if (index == choices->all.count) vec_push(&choices->all, (StackChoice){.id = id});
  return &choices->all.items[index];
}

static void weigh_heaps(StackChoices *choices, Store *store, const StackQuery *query,
                        ChoiceKind kind) {
  Map indexes = {0};
  VEC_EACH (heap, &heaps_of(store)->all) {
    DumpRange range = stack_query_dumps(query, &query->scope, heap);
    if (!range.last) continue;
    Id id = kind == CHOOSE_HEAP ? store_find_string(store, heap->name) : heap->upid;
    StackChoice *choice = find_choice(choices, &indexes, id);
    choice->weight = add_clamped(choice->weight, heap->dumps.items[range.last - 1].live);
  }
  map_free(&indexes);
}

static void weigh_samples(StackChoices *choices, const StackSource *source, const StackQuery *query,
                          ChoiceKind kind) {
  const Store *store = source->sides[SIDE_TRACE].store;
  bool *threads = stack_query_threads(query, source, SIDE_TRACE, &query->scope);
  int64_t *counts = NEW_ARRAY(int64_t, thread_rows(store));
  for (size_t i = 0; i < cpu_sample_count(store); i++) {
    CpuSample sample = cpu_sample_at(store, i);
    if (sample.callsite == NO_ID || sample.utid == NO_ID) continue;
    counts[sample.utid] += scope_overlaps(&query->scope, sample.ts, sample.ts);
  }
  Map indexes = {0};
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    Id id = kind == CHOOSE_THREAD ? utid : thread_upid(store, utid);
    if (threads[utid] && counts[utid] && id != NO_ID)
      find_choice(choices, &indexes, id)->weight += counts[utid];
  }
  free(counts);
  map_free(&indexes);
  free(threads);
}

static int compare_choices(const void *first, const void *second) {
  const StackChoice *a = first, *b = second;
  return a->weight != b->weight ? COMPARE(b->weight, a->weight)
                                : strcmp(a->label.text, b->label.text);
}

StackChoices stack_choices(const StackSource *source, const StackQuery *query, ChoiceKind kind) {
  Store *store = source->sides[SIDE_TRACE].store;
  StackChoices choices = {0};
  if (source->kind == PROFILE_HEAP) {
    weigh_heaps(&choices, store, query, kind);
  } else {
    weigh_samples(&choices, source, query, kind);
  }
  VEC_EACH (choice, &choices.all) {
    if (kind == CHOOSE_HEAP) {
      snprintf(choice->label.text, sizeof choice->label.text, "%s",
               store_string(store, choice->id));
    } else {
      choice->label = kind == CHOOSE_THREAD ? thread_label(store, choice->id)
                                            : process_label(store, choice->id);
    }
  }
  vec_sort(&choices.all, compare_choices);
  return choices;
}

StackChoices stack_dump_choices(Store *store, const StackQuery *query) {
  StackChoices choices = {0};
  VEC_EACH (heap, &heaps_of(store)->all) {
    if (!stack_query_dumps(query, &query->scope, heap).last) continue;
    for (Id i = 0; i < heap->dumps.count; i++) {
      const Dump *dump = &heap->dumps.items[i];
      if (i == choices.all.count) {
        StackChoice choice = {.id = i + 1};
        snprintf(choice.label.text, sizeof choice.label.text, "Dump %u at %s", i + 1,
                 format_time(subtract_clamped(dump->ts, store->start_ts), 1000000).text);
        vec_push(&choices.all, choice);
      }
      int64_t change = subtract_clamped(dump->live, i ? dump[-1].live : 0);
      choices.all.items[i].weight = add_clamped(choices.all.items[i].weight, change);
    }
  }
  for (size_t i = 1; i < choices.all.count; i++) {
    choices.all.items[i].weight =
        add_clamped(choices.all.items[i].weight, choices.all.items[i - 1].weight);
  }
  return choices;
}

StackMenus stack_menus(const StackSource *source, const StackQuery *query) {
  ChoiceKind kind = source->kind == PROFILE_HEAP ? CHOOSE_HEAP : CHOOSE_THREAD;
  StackQuery wider = {.scope = query->scope, .dump = query->dump};
  StackMenus menus = {.parts = stack_choices(source, &wider, kind), .part = NO_ID};
  wider.scope.processes = NULL;
  menus.processes = stack_choices(source, &wider, CHOOSE_PROCESS);
  if (!query->heap && !query->thread) return menus;
  StackChoices chosen = stack_choices(source, query, kind);
  if (chosen.all.count == 1) menus.part = chosen.all.items[0].id;
  stack_choices_free(&chosen);
  return menus;
}

void stack_menus_free(StackMenus *menus) {
  stack_choices_free(&menus->processes);
  stack_choices_free(&menus->parts);
}

void stack_choices_free(StackChoices *choices) { vec_free(&choices->all); }

// Fails if the query's heap or thread leaves nothing of what there is without it.
static bool check_choice(const StackQuery *query, const StackSource *source, Error *error) {
  enum { NAMED = 8 };
  ChoiceKind kind = source->kind == PROFILE_HEAP ? CHOOSE_HEAP : CHOOSE_THREAD;
  StackQuery wider = {.scope = query->scope};
  StackChoices chosen = stack_choices(source, query, kind),
               all = stack_choices(source, &wider, kind);
  bool found = chosen.all.count || !all.all.count;
  if (!found) {
    error_set(error, "no %s '%s' in this profile; it has", kind == CHOOSE_HEAP ? "heap" : "thread",
              kind == CHOOSE_HEAP ? query->heap : query->thread);
    for (size_t i = 0; i < MIN(all.all.count, NAMED); i++) {
      error_set(error, "%s%s %s", error->message, i ? "," : "", all.all.items[i].label.text);
    }
    if (all.all.count > NAMED)
      error_set(error, "%s and %zu more", error->message, all.all.count - NAMED);
  }
  stack_choices_free(&chosen);
  stack_choices_free(&all);
  return found;
}

bool stack_query_check(const StackQuery *query, const StackSource *source, Error *error) {
  if ((query->heap || query->thread) && !check_choice(query, source, error)) return false;
  size_t count = 0;
  VEC_EACH (heap, &heaps_of(source->sides[SIDE_TRACE].store)->all) {
    if (stack_query_dumps(query, &query->scope, heap).last) count = MAX(count, heap->dumps.count);
  }
  uint32_t wanted = MAX(query->dump, query->since);
  if (count && wanted > count) {
    return FAIL(error, "no dump %u: this profile's dumps are numbered 1 to %zu", wanted, count);
  }
  return true;
}
