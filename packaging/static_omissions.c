// Parts of Debian's SQLite that PerfettoSQL does not have: full-text search and R-trees. With their
// entry points defined here, the linker leaves them out of the static binaries.
#include <sqlite3.h>

// NOLINTBEGIN(readability-identifier-naming): the names are SQLite's.
int sqlite3Fts3Init(__attribute__((unused)) sqlite3 *db) { return SQLITE_OK; }
int sqlite3Fts5Init(__attribute__((unused)) sqlite3 *db) { return SQLITE_OK; }
int sqlite3RtreeInit(__attribute__((unused)) sqlite3 *db) { return SQLITE_OK; }
// NOLINTEND(readability-identifier-naming)
