// A trace in which every name is an attack on whatever shows it.
#pragma once

#include "importers/builder/writer.h"

#define FORMULA "=HOSTILE()"

// Copies a Perfetto trace. Each name gets an ending that starts with ESC # 8, which fills a
// terminal with the letter E, and that has a shell make the file "pwned"; and FORMULA in front, if
// asked.
void write_hostile(Writer *out, Text trace, bool as_formula);
