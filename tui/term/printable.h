// Text from a trace, made safe for a terminal and measured in its columns.
#pragma once

#include "sql/base/buffer.h"

// Whether a character would act on a terminal, or reorder what it shows, instead of being shown.
bool is_control_character(uint32_t code);
// The columns that a character other than a control takes: 0, 1 or 2.
int character_width(uint32_t code);

// Appends `text` as valid UTF-8 with each control spelled out: \n, \t, \x1b, \u202e.
void printable_append(Buffer *out, Text text);
// The columns that `text` takes once it is printable.
int printable_width(Text text);
// The longest start of `text` that takes at most `width` columns once it is printable.
Text printable_prefix(Text text, int width);
// Appends the spelling of one control character.
void printable_spell_control(Buffer *out, uint32_t code);
