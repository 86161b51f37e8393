#pragma once

// For a command run by `ssh HOST tracedig ...`. Without a terminal, a dropped connection sends no
// signal: it only closes standard output and standard error. This then sends the SIGHUP.
void hangup_watch(void);
