// Reads a span join's arguments and works out its columns.
#include "sql/operators/span_join.h"

#include <ctype.h>
#include <strings.h>

static Text unquoted(Text name) {
  bool quoted = name.length > 2 && strchr("\"`['", name.data[0]);
  return quoted ? (Text){name.data + 1, name.length - 2} : name;
}

// "table" or "table PARTITIONED column".
static void read_side(SpanJoin *join, JoinSide *side, const char *argument) {
  static const char keyword[] = "PARTITIONED";
  Text table = text_of(argument);
  for (const char *at = argument; (at = strcasestr(at, keyword)); at++) {
    const char *after = at + strlen(keyword);
    if (at == argument || !isspace((unsigned char)at[-1]) || !isspace((unsigned char)*after))
      continue;
    table.length = (size_t)(at - argument);
    side->partition = arena_copy(&join->arena, unquoted(text_trim(text_of(after))));
  }
  side->table = arena_copy(&join->arena, text_trim(table));
}

static bool add_column(SpanJoin *join, const char *name, Error *error) {
  VEC_EACH (column, &join->columns) {
    if (strcasecmp(*column, name) != 0) continue;
    return FAIL(error, "%s and %s both have a column '%s'; rename one in a view",
                join->sides[0].table, join->sides[1].table, name);
  }
  vec_push(&join->columns, (const char *)arena_copy(&join->arena, text_of(name)));
  return true;
}

static bool add_columns_of(SpanJoin *join, JoinSide *side, const Query *query, Error *error) {
  bool has_ts = false, has_partition = !side->partition;
  side->first_column = join->columns.count;
  for (size_t i = 0; i < query_column_count(query); i++) {
    const char *name = query_column_name(query, i);
    if (strcasecmp(name, "ts") == 0) {
      has_ts = true;
    } else if (strcasecmp(name, "dur") == 0) {
      side->has_dur = true;
    } else if (side->partition && strcasecmp(name, side->partition) == 0) {
      has_partition = true;
    } else if (!add_column(join, name, error)) {
      return false;
    }
  }
  side->end_column = join->columns.count;
  return (has_ts && has_partition) ||
         FAIL(error, "%s has no column '%s'", side->table, has_ts ? side->partition : "ts");
}

static bool describe_side(SpanJoin *join, JoinSide *side, const Call *call) {
  const char *select = arena_format(&join->arena, "SELECT * FROM %s", side->table);
  Query *query = engine_query(call->engine, select, "span join", call->progress, call->error);
  if (!query) return false;
  bool described = add_columns_of(join, side, query, call->error);
  query_close(query);
  return described;
}

bool span_join_define(SpanJoin *join, const Call *call, const char *const *arguments,
                      size_t count) {
  if (count != 2) {
    return FAIL(call->error, "a span join takes two tables, each as NAME [PARTITIONED COLUMN]");
  }
  JoinSide *left = &join->sides[0], *right = &join->sides[1];
  read_side(join, left, arguments[0]);
  read_side(join, right, arguments[1]);
  if (left->partition && right->partition && strcasecmp(left->partition, right->partition) != 0) {
    return FAIL(call->error,
                "both tables must be partitioned by the same column, not '%s' and '%s'",
                left->partition, right->partition);
  }
  vec_push(&join->columns, (const char *)"ts");
  vec_push(&join->columns, (const char *)"dur");
  const char *partition = left->partition ? left->partition : right->partition;
  if (partition) vec_push(&join->columns, partition);
  if (!describe_side(join, left, call) || !describe_side(join, right, call)) return false;
  return left->has_dur || right->has_dur ||
         FAIL(call->error, "neither %s nor %s has a column 'dur'", left->table, right->table);
}

void span_join_free(SpanJoin *join) {
  vec_free(&join->columns);
  arena_free(&join->arena);
}

bool span_join_may_filter(const SpanJoin *join, int side, size_t column) {
  const JoinSide *own = &join->sides[side];
  if (own->partition && column == JOIN_PARTITION) return true;
  // Where either side is kept, a row filtered out would turn into a gap.
  return !join->kept[0] && !join->kept[1] && column >= own->first_column &&
         column < own->end_column;
}
