-- Conversions between the nanoseconds of a trace and other units. Those to a unit round towards 0.

-- A number of nanoseconds as a trace time.
CREATE PERFETTO FUNCTION time_from_ns(
  -- The nanoseconds.
  nanos LONG
) RETURNS TIMESTAMP AS SELECT $nanos;

-- A number of microseconds as a trace time.
CREATE PERFETTO FUNCTION time_from_us(
  -- The microseconds.
  micros LONG
) RETURNS TIMESTAMP AS SELECT $micros * 1000;

-- A number of milliseconds as a trace time.
CREATE PERFETTO FUNCTION time_from_ms(
  -- The milliseconds.
  millis LONG
) RETURNS TIMESTAMP AS SELECT $millis * 1000000;

-- A number of seconds as a trace time.
CREATE PERFETTO FUNCTION time_from_s(
  -- The seconds.
  seconds LONG
) RETURNS TIMESTAMP AS SELECT $seconds * 1000000000;

-- A number of minutes as a trace time.
CREATE PERFETTO FUNCTION time_from_min(
  -- The minutes.
  minutes LONG
) RETURNS TIMESTAMP AS SELECT $minutes * 60000000000;

-- A number of hours as a trace time.
CREATE PERFETTO FUNCTION time_from_hours(
  -- The hours.
  hours LONG
) RETURNS TIMESTAMP AS SELECT $hours * 3600000000000;

-- A number of days as a trace time.
CREATE PERFETTO FUNCTION time_from_days(
  -- The days.
  days LONG
) RETURNS TIMESTAMP AS SELECT $days * 86400000000000;

-- A trace time in whole nanoseconds.
CREATE PERFETTO FUNCTION time_to_ns(
  -- The time.
  nanos TIMESTAMP
) RETURNS LONG AS SELECT $nanos;

-- A trace time in whole microseconds.
CREATE PERFETTO FUNCTION time_to_us(
  -- The time.
  nanos TIMESTAMP
) RETURNS LONG AS SELECT $nanos / 1000;

-- A trace time in whole milliseconds.
CREATE PERFETTO FUNCTION time_to_ms(
  -- The time.
  nanos TIMESTAMP
) RETURNS LONG AS SELECT $nanos / 1000000;

-- A trace time in whole seconds.
CREATE PERFETTO FUNCTION time_to_s(
  -- The time.
  nanos TIMESTAMP
) RETURNS LONG AS SELECT $nanos / 1000000000;

-- A trace time in whole minutes.
CREATE PERFETTO FUNCTION time_to_min(
  -- The time.
  nanos TIMESTAMP
) RETURNS LONG AS SELECT $nanos / 60000000000;

-- A trace time in whole hours.
CREATE PERFETTO FUNCTION time_to_hours(
  -- The time.
  nanos TIMESTAMP
) RETURNS LONG AS SELECT $nanos / 3600000000000;

-- A trace time in whole days.
CREATE PERFETTO FUNCTION time_to_days(
  -- The time.
  nanos TIMESTAMP
) RETURNS LONG AS SELECT $nanos / 86400000000000;
