-- The value as an integer, rounded towards zero.
CREATE PERFETTO MACRO cast_int(
  -- Any value.
  value Expr
) RETURNS Expr AS CAST($value AS INT);

-- The value as a real.
CREATE PERFETTO MACRO cast_double(
  -- Any value.
  value Expr
) RETURNS Expr AS CAST($value AS REAL);

-- The value as text.
CREATE PERFETTO MACRO cast_string(
  -- Any value.
  value Expr
) RETURNS Expr AS CAST($value AS TEXT);

CREATE PERFETTO MACRO _same(piece Expr) RETURNS Expr AS $piece;

CREATE PERFETTO MACRO _named(value Expr, name ColumnName)
RETURNS _ProjectionFragment AS $value AS $name;

-- The items of a bracketed list, without the brackets.
CREATE PERFETTO MACRO _items(list ExprList) RETURNS _ProjectionFragment AS _each!(_same, $list);

-- In a table function's arguments, a bare name that the input lacks could mean the function's own.
CREATE PERFETTO MACRO _of_input(name ColumnName) RETURNS Expr AS input.$name;
