// Small Android traces for the tests of the analyses, commands and views.
#pragma once

#include "importers/builder/builder.h"

#define MS(count) ((int64_t)(count)*1000000)
#define MIB(count) ((int64_t)(count) << 20)

enum {
  SYSTEM_SERVER = 100,
  SYSTEM_BINDER = 101,
  APP = 200,
  APP_RENDER = 201,
  APP_WORKER = 202,
  GRALLOC = 300,
  GRALLOC_BINDER = 301,
  FLINGER = 400,
};

// Those processes and threads, on a phone of this API level; 0 leaves the level out.
Builder *android_builder(int sdk);

// APP's main thread waits for a monitor that APP_WORKER holds.
void add_monitor_wait(Builder *builder, int64_t ts, int64_t dur);
// `client` has gralloc allocate a buffer at `ts`, in a call that lasts from 2 ns before to 2 after.
void add_gralloc_buffer(Builder *builder, int64_t ts, int32_t client, uint64_t inode, int64_t size);

// One second, from 1 s: a cold start with three slow initialisers, three frames of which one is
// janky, two binder calls and two waits for a lock.
Builder *android_story(void);
// One second, from 1 s. Inode 7 is used twice, 8 and 9 are never freed, and 5 is from before.
Builder *dmabuf_story(void);
