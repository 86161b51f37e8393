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
