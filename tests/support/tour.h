// Every command that asks something of a trace, with each of its switches and choices in turn. It
// is made from the commands' own tables, so a new command or flag joins it unasked.
#pragma once

#include "tui/cli/command.h"

typedef struct {
  const Command *command;
  char flags[96];  // Words with spaces between.
} TourStop;

typedef VEC(TourStop) Tour;

// Free with vec_free.
Tour tour_of_commands(void);
// Runs a stop in this process, and prints to standard output. False if the command fails.
bool tour_visit(const TourStop *stop, Trace *trace, Format format, Progress *progress,
                Error *error);
