#include "sql/base/demangle.h"

#include <libiberty/demangle.h>

char *demangle(const char *symbol) { return cplus_demangle(symbol, DMGL_PARAMS | DMGL_AUTO); }
