// The gallery's native heap, and the memory counters that follow it.
#include "importers/demo/phone.h"

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define FIRST_DUMP (TRACE_START + 1300 * MS)
#define DUMP_PERIOD (500 * MS)
enum { DUMPS = 10, SPIKE_DUMP = 5, SAMPLING_INTERVAL = 4096 };

#define MALLOC ";malloc" LIBC
#define OPERATOR_NEW ";_Znwm@/system/lib64/libc++.so" MALLOC
// Only symbols name these two frames, each of which has other functions inlined in it.
#define CACHE_INSERT LIBTHUMBS "#0x4c2d8"
#define EXIF_PARSE LIBTHUMBS "#0x61a04"
#define DECODING DECODER_STACK ";" DECODE_FRAME
#define STARTING MAIN_STACK ";" GALLERY ".GalleryApp.onCreate" APP_CODE
#define QUERYING THREAD_STACK ";" GALLERY ".PhotoStore.syncAlbums" APP_CODE
#define DRAWING RENDER_STACK ";_ZN7android10uirenderer12renderthread13CanvasContext4drawEv" LIBHWUI

// How one callstack uses the heap. Amounts are bytes.
typedef struct {
  const char *stack;
  int64_t block;   // The size of one allocation.
  int64_t steady;  // Held from the first dump on.
  int64_t leak;    // Added for good before each dump.
  int64_t churn;   // Allocated and freed again between dumps.
  int64_t spike;   // Held at SPIKE_DUMP alone.
} Site;

static const Site SITES[] = {
    {DECODING ";" CACHE_INSERT OPERATOR_NEW, 256 * KIB, .leak = 4352 * KIB, .churn = 512 * KIB},
    {DECODING ";" EXIF_PARSE OPERATOR_NEW, 4 * KIB, .leak = 180 * KIB, .churn = 96 * KIB},
    {DECODING ";jpeg_start_decompress" LIBJPEG ";alloc_large" LIBJPEG MALLOC, 512 * KIB,
     .steady = MIB, .churn = 21 * MIB},
    {DECODING ";jpeg_read_header" LIBJPEG ";alloc_small" LIBJPEG MALLOC, 16 * KIB,
     .steady = 32 * KIB, .churn = 640 * KIB},
    {DECODING ";_ZN6thumbs8resampleIhEEvPKT_PS1_ii" LIBTHUMBS
              ";_ZNSt3__16vectorIfNS_9allocatorIfEEE8__appendEm" LIBTHUMBS OPERATOR_NEW,
     64 * KIB, .churn = 6 * MIB},
    {DECODER_STACK ";_ZN6thumbs8Panorama6stitchEi" LIBTHUMBS ";calloc" LIBC, 6 * MIB,
     .spike = 24 * MIB},
    {STARTING ";" GALLERY ".FilterCatalog.load" APP_CODE
              ";_ZN6thumbs8ColorLut5buildEPKfm" LIBTHUMBS OPERATOR_NEW,
     768 * KIB, .steady = 6 * MIB},
    {STARTING ";" GALLERY ".PhotoDatabase.open" APP_CODE ";sqlite3_step" LIBSQLITE
              ";pcache1Fetch" LIBSQLITE ";sqlite3Malloc" LIBSQLITE MALLOC,
     4 * KIB, .steady = 2000 * KIB, .churn = 120 * KIB},
    {MAIN_STACK ";android.view.LayoutInflater.inflate" FRAMEWORK
                ";_ZN3art11ClassLinker11DefineClassEPNS_6ThreadE" LIBART ";calloc" LIBC,
     8 * KIB, .steady = 1360 * KIB},
    {MAIN_STACK ";android.view.Choreographer.doFrame" FRAMEWORK ";android.view.View.draw" FRAMEWORK
                ";_ZN7android10uirenderer15DisplayListData4growEm" LIBHWUI ";realloc" LIBC,
     4 * KIB, .steady = 420 * KIB, .churn = 1800 * KIB},
    {QUERYING ";sqlite3_prepare_v2" LIBSQLITE ";sqlite3Malloc" LIBSQLITE MALLOC, 4 * KIB,
     .steady = 88 * KIB, .churn = 900 * KIB},
    {DRAWING ";_ZN15GrDirectContext5flushERK11GrFlushInfo" LIBHWUI
             ";_ZN12SkArenaAlloc11ensureSpaceEjj" LIBHWUI OPERATOR_NEW,
     32 * KIB, .steady = 640 * KIB, .churn = 9 * MIB},
    {DRAWING ";_ZN13SkStrikeCache18findOrCreateStrikeERK12SkStrikeSpec" LIBHWUI OPERATOR_NEW,
     16 * KIB, .steady = 2304 * KIB},
    {DRAWING ";@/vendor/lib64/egl/libGLES_mali.so#0x7d31c0" MALLOC, 64 * KIB, .steady = 3 * MIB,
     .churn = 256 * KIB},
};

static void write_symbols(Builder *builder) {
  static const BuilderLine CACHE[] = {
      {"_ZN6thumbs9PixelPool4growEm", "thumbs/pixel_pool.h", 88},
      {"_ZN6thumbs9PixelPool7acquireEm", "thumbs/pixel_pool.h", 41},
      {"_ZN6thumbs14ThumbnailCache6insertElRKNS_6BitmapE", "thumbs/thumbnail_cache.cc", 132}};
  static const BuilderLine EXIF[] = {{"_ZN6thumbs4Exif7copyTagEt", "thumbs/exif.cc", 57},
                                     {"_ZN6thumbs4Exif5parseEPKhm", "thumbs/exif.cc", 203}};
  static const BuilderLine DECODE[] = {
      {"_ZN6thumbs7Decoder6decodeERKNS_7RequestE", "thumbs/decoder.cc", 96}};
  builder_symbols(builder, CACHE_INSERT, CACHE, COUNT_OF(CACHE));
  builder_symbols(builder, EXIF_PARSE, EXIF, COUNT_OF(EXIF));
  builder_symbols(builder, DECODE_FRAME, DECODE, COUNT_OF(DECODE));
}

// About `bytes`, in whole blocks.
static int64_t vary(Simulator *sim, const Site *site, int64_t bytes) {
  return simulator_random(sim, bytes - bytes / 6, bytes + bytes / 6) / site->block * site->block;
}

static void advance_site(Simulator *sim, const Site *site, int dump, BuilderHeapSample *totals) {
  int64_t churn = vary(sim, site, site->churn);
  totals->stack = site->stack;
  totals->allocated += churn + vary(sim, site, site->leak) + (dump == 0 ? site->steady : 0) +
                       (dump == SPIKE_DUMP ? site->spike : 0);
  totals->freed += churn + (dump == SPIKE_DUMP + 1 ? site->spike : 0);
  totals->allocations = totals->allocated / site->block;
  totals->frees = totals->freed / site->block;
}

// The gallery takes what the phone has to spare, until the weather app is killed for it.
static void write_meminfo(Builder *builder, int64_t ts, int64_t gallery_heap_kb) {
  enum { MEM_TOTAL = 1, MEM_FREE = 2, MEM_AVAILABLE = 3, CACHED = 5, SWAP_TOTAL = 15, SWAP_FREE };
  int64_t regained = ts > TRACE_START + 5400 * MS ? 96412 : 0;
  builder_meminfo(builder, ts, MEM_TOTAL, 1906000);
  builder_meminfo(builder, ts, MEM_FREE, 112000 - gallery_heap_kb + regained);
  builder_meminfo(builder, ts, MEM_AVAILABLE, 294000 - 3 * gallery_heap_kb + regained);
  builder_meminfo(builder, ts, CACHED, 388000 - 2 * gallery_heap_kb);
  builder_meminfo(builder, ts, SWAP_TOTAL, 524288);
  builder_meminfo(builder, ts, SWAP_FREE, 98000 - gallery_heap_kb);
}

static void write_counters(Simulator *sim, int64_t ts, int64_t gallery_heap_kb) {
  static const int64_t PROCESSES[][3] = {// pid, RSS in kB, OOM score.
                                         {598, 61200, -1000}, {1204, 342000, -900},
                                         {2380, 188400, 100}, {2917, 104800, 0},
                                         {3544, 96412, 905},  {GALLERY_PID, 118000, 0}};
  for (size_t i = 0; i < COUNT_OF(PROCESSES); i++) {
    int32_t pid = (int32_t)PROCESSES[i][0];
    if (pid == GALLERY_PID ? !gallery_heap_kb : pid == 3544 && ts > TRACE_START + 5000 * MS)
      continue;
    int64_t file = PROCESSES[i][1] * 3 / 5, shmem = PROCESSES[i][1] / 50;
    int64_t swapped = PROCESSES[i][2] > 0 ? gallery_heap_kb / 5 : 0;  // Out of the background.
    int64_t anon = PROCESSES[i][1] - file - shmem - swapped + simulator_random(sim, 0, 900) +
                   (pid == GALLERY_PID ? gallery_heap_kb : 0);
    builder_process_stats(sim->builder, ts, pid,
                          (BuilderProcessStats){anon + file + shmem, anon, file, shmem,
                                                PROCESSES[i][1] / 20 + swapped, PROCESSES[i][2]});
  }
  write_meminfo(sim->builder, ts, gallery_heap_kb);
}

void write_memory(Phone *phone) {
  Simulator *sim = &phone->sim;
  BuilderHeapSample totals[COUNT_OF(SITES)] = {0};
  write_counters(sim, TRACE_START + MS, 0);
  for (int dump = 0; dump < DUMPS; dump++) {
    int64_t ts = FIRST_DUMP + dump * DUMP_PERIOD, live = 0;
    for (size_t i = 0; i < COUNT_OF(SITES); i++) {
      advance_site(sim, &SITES[i], dump, &totals[i]);
      live += totals[i].allocated - totals[i].freed;
    }
    BuilderHeapDump header = {.ts = ts, .pid = GALLERY_PID};
    Writer *samples = builder_heap_samples(sim->builder, header, totals, COUNT_OF(totals));
    writer_int(samples, 12, SAMPLING_INTERVAL);
    write_counters(sim, ts, live / KIB);
  }
  write_symbols(sim->builder);
}
