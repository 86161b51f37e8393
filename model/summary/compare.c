#include "model/summary/compare.h"

static const Candidate *counterpart(const Inquiry *inquiry, const Finding *finding) {
  VEC_EACH (candidate, &inquiry->candidates) {
    if (strcmp(candidate->finding.subject, finding->subject) == 0) return candidate;
  }
  return NULL;
}

static bool is_much_the_same(int64_t size, int64_t base) {
  return llabs(subtract_clamped(size, base)) <= (int64_t)((double)base * NOTICED_PERCENT / 100);
}

static Finding against_base(Finding finding, const Candidate *base) {
  finding.base_size = base ? base->finding.size : 0;
  finding.change = !base                                               ? CHANGE_NEW
                   : is_much_the_same(finding.size, finding.base_size) ? CHANGE_SAME
                   : finding.size < finding.base_size                  ? CHANGE_BETTER
                   : base->is_notable                                  ? CHANGE_WORSE
                                                                       : CHANGE_NEW;
  return finding;
}

void compare_inquiries(const Inquiry *trace, const Inquiry *base, Findings *findings) {
  size_t most = trace->finder->most, unchanged = 0;
  for (size_t i = 0; i < trace->described; i++) {
    Finding finding = trace->candidates.items[i].finding;
    finding = against_base(finding, counterpart(base, &finding));
    if (finding.change != CHANGE_SAME || unchanged++ < most) vec_push(findings, finding);
  }
  for (size_t i = 0; i < base->described; i++) {
    Finding gone = base->candidates.items[i].finding;
    const Candidate *left = counterpart(trace, &gone);
    gone.change = CHANGE_GONE;
    gone.base_size = gone.size;
    gone.size = left ? left->finding.size : 0;
    if (left && (left->is_notable || is_much_the_same(gone.size, gone.base_size))) continue;
    vec_push(findings, gone);
  }
}
