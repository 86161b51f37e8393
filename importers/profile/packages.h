// Which Android package a frame's code belongs to.
#pragma once

#include "sql/store/store.h"

// By frame, whether it may be code of `package`: its mapping's path says so or, if the path names
// no package, the package's process ran it. To be freed.
bool *frames_of_package(const Store *store, Text package);
