// How one finder's findings differ between a trace and its base.
#pragma once

#include "model/summary/inquiry.h"

// Adds the findings of either. Each is measured against the other trace's candidate with the same
// subject even if that is below the threshold, so that just crossing it is no change.
void compare_inquiries(const Inquiry *trace, const Inquiry *base, Findings *findings);
