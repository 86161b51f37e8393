// Turns the kernel event under a cursor into an Event. It never touches the store: strings become
// tokens, and the text of each new one is handed over with the batch that first uses it.
#pragma once

#include "importers/ftrace/cursor.h"
#include "importers/ftrace/event.h"

typedef struct Decoder Decoder;

Decoder *decoder_new(void);
void decoder_free(Decoder *decoder);

// Sets the event's type, thread and values. There must be room for MAX_VALUES.
void decode_event(Decoder *decoder, QueueKind kind, const FtraceCursor *cursor, Event *event);
// Replaces `names` with those met since the last call.
void decoder_take_names(Decoder *decoder, NewNames *names);
