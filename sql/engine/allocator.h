// Makes SQLite's lack of memory end the program, as any other does. Left to itself, SQLite reports
// it from any call at all, and one that went unchecked would give a wrong answer later.
#pragma once

// Before SQLite's first use.
void install_allocator(void);
