// The parts of a summary that its screen and its printed page share.
#pragma once

#include "model/names.h"
#include "model/summary/head.h"
#include "tui/term/canvas.h"

// The room for a fact's label, with the gap after it.
enum { FACT_LABEL_WIDTH = 10 };

// Appends "camera.pftrace · 12.4 s", and the base's after it if `base_path` is not NULL.
void add_summary_heading(Buffer *out, const Head *head, const char *path, const char *base_path);

// What precedes a finding's title: "●●· startup", or against a base "worse +1.20 s startup".
Name finding_tag(const Finding *finding);
// The widest of them.
int findings_tag_width(const Findings *findings);
Style finding_style(const Finding *finding);
// "Was 1.20 s; now 2.40 s.", or "" if there is no base.
Name finding_comparison(const Finding *finding);

// Stretches or averages a trend over the canvas's width, on a scale from `floor` to `ceiling`.
void draw_trend(Canvas canvas, Style style, Trend trend, int64_t floor, int64_t ceiling);
