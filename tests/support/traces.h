// From a builder to something to test. Each of these frees the builder, and fails the test if the
// trace does not load.
#pragma once

#include "importers/builder/builder.h"
#include "model/trace.h"

// To release with store_free().
Store *built_store(Builder *builder);
// To release with trace_close().
Trace *built_trace(Builder *builder);
// The path of a temporary file, to release with remove_temporary().
char *built_file(Builder *builder);

char *temporary_file(Text contents);
void remove_temporary(char *path);

// A line "name[index]=value" for each counter of errors or lost data that is not 0. To free().
char *store_problems(const Store *store);
// Fails the test unless store_problems() is empty.
void assert_loaded_cleanly(const Store *store);
