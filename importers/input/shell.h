// What a shell does to a trace that passes through it: lines of text before or after, and a
// terminal's carriage return before each line feed.
#pragma once

#include "importers/input/file.h"

// Replaces the file with a clean copy, if it has leading text or carriage returns.
bool shell_undo_damage(TraceFile *file, Progress *progress, Error *error);

// How many of the last bytes are a shell's text, followed by the zeros that some transfers add.
size_t shell_trailing_noise(Text bytes);
