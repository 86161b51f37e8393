// Android's start-ups, frames, binder calls, lock waits and graphics buffers, as lists.
#pragma once

#include "model/lists/lists.h"

// Row N of each is entry N of its analysis: startups(), drawn_frames(), binder_calls(),
// contention_slices(), and the buffers and the events of dmabufs().
extern const ListSource startup_list, frame_list, binder_list, lock_list, dmabuf_list,
    dmabuf_event_list;
