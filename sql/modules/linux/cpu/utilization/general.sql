-- What the other utilization modules share.

INCLUDE PERFETTO MODULE linux.cpu.frequency;

CREATE PERFETTO VIEW _thread_runs AS
SELECT ts, dur, cpu, utid FROM sched WHERE utid != 0 AND dur > 0;

CREATE PERFETTO VIEW _cpu_speeds AS
SELECT ts, dur, cpu, freq FROM cpu_frequency_counters;

CREATE VIRTUAL TABLE _runs_at_speed
USING SPAN_LEFT_JOIN(_thread_runs PARTITIONED cpu, _cpu_speeds PARTITIONED cpu);
