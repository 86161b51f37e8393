-- DMA-BUF allocations, charged to the threads that asked for them.
-- Needs the ftrace event dmabuf_heap/dma_heap_stat and, to see through gralloc, binder's events.

-- Each allocation and release, in time order. A buffer that gralloc allocates is charged to the
-- thread that made the binder call, and a release to its buffer's owner. The release of a buffer
-- whose allocation is not in the trace has no owner and is left out.
CREATE PERFETTO TABLE android_dmabuf_allocs (
  -- When it happened.
  ts TIMESTAMP,
  -- The buffer's bytes; negative for a release.
  buf_size LONG,
  -- The buffer's inode, which a later buffer may reuse.
  inode LONG,
  -- The thread that it is charged to.
  utid JOINID(thread.id),
  -- That thread's id.
  tid LONG,
  -- That thread's name.
  thread_name STRING,
  -- That thread's process.
  upid JOINID(process.id),
  -- That process's id.
  pid LONG,
  -- That process's name.
  process_name STRING
) AS
SELECT * FROM _dmabuf_allocs;

-- What each process holds of the buffers allocated in the trace, after each of its events.
CREATE PERFETTO TABLE android_memory_cumulative_dmabuf (
  -- The process.
  upid JOINID(process.id),
  -- Its name.
  process_name STRING,
  -- The thread that the event is charged to.
  utid JOINID(thread.id),
  -- Its name.
  thread_name STRING,
  -- When the event happened.
  ts TIMESTAMP,
  -- The bytes that the process holds; the thread's, if its process is not known.
  value LONG
) AS
SELECT
  upid, process_name, utid, thread_name, ts,
  sum(buf_size) OVER (PARTITION BY upid, iif(upid IS NULL, utid, NULL) ORDER BY ts) AS value
FROM android_dmabuf_allocs;
