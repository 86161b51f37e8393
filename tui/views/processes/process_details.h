// The pane under the list of processes: every measure of the selected one.
#pragma once

#include "tui/views/lists/list_sheet.h"

// Cuts the pane off the bottom of `*area`.
void draw_process_details(const ListView *view, Canvas *area);
