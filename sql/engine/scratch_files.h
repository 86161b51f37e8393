// SQLite's temporary files, kept in memory. Told to use no files, it sorts one long linked list,
// which takes twice as long as merging short runs from a file and cannot be cancelled. Real files
// would need a writable folder with room, which a device may lack.
#pragma once

#define SCRATCH_VFS "tracedig"

// Call once, before any other use of SQLite. The VFS is the default one in all else.
void register_scratch_vfs(void);
