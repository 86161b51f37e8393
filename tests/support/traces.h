// From a builder to something to test. Each of these frees the builder, and fails the test if the
// trace does not load.
#pragma once

#include "importers/builder/builder.h"
#include "model/trace.h"

// To release with store_free().
Store *built_store(Builder *builder);
// The path of a new file that lasts until the program exits.
const char *built_file(Builder *builder);

// A line "name[index]=value" for each counter of errors or lost data that is not 0. To free().
char *store_problems(const Store *store);
// Fails the test unless store_problems() is empty.
void assert_loaded_cleanly(const Store *store);
