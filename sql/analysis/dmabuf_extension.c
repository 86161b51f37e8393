// What module android.memory.dmabuf publishes.
#include "sql/analysis/dmabuf.h"
#include "sql/analysis/row_writer.h"
#include "sql/engine/extension.h"

static const ColumnSpec columns[] = {
    INT_COLUMN(ts),  INT_COLUMN(buf_size), INT_COLUMN(inode),
    ID_COLUMN(utid), INT_COLUMN(tid),      TEXT_COLUMN(thread_name),
    ID_COLUMN(upid), INT_COLUMN(pid),      TEXT_COLUMN(process_name),
};

static bool fill_allocs(const Call *call, Table *out) {
  const Dmabufs *all = dmabufs(call->store);
  StringId dma_heap = store_find_string(call->store, "dma_heap");
  VEC_EACH (event, &all->events) {
    const Dmabuf *buffer = &all->buffers.items[event->buffer];
    if (buffer->heap != dma_heap || buffer->owner == NO_ID) continue;
    ThreadFacts owner = thread_facts(call->store, buffer->owner);
    RowWriter row = row_begin(out);
    row_int(&row, event->ts);
    row_int(&row, event->change);
    row_int(&row, buffer->inode);
    row_id(&row, owner.utid);
    row_int(&row, owner.tid);
    row_string(&row, owner.thread);
    row_id(&row, owner.upid);
    row_int(&row, owner.pid);
    row_string(&row, owner.process);
  }
  return true;
}

static const TableSpec spec = {"_dmabuf_allocs", "Allocations and releases of DMA-BUFs.", columns,
                               COUNT_OF(columns)};
static const LazyTable tables[] = {{.spec = &spec, .fill = fill_allocs}};

const Extension dmabuf_extension = {.tables = tables, .table_count = COUNT_OF(tables)};
