// Errors that show where: `file:line:column: message`, the line, and a caret under the place.
#pragma once

#include "sql/base/error.h"
#include "sql/dialect/token.h"

// Sets the error, with a note for each macro call that led to the token. Gives false.
__attribute__((format(printf, 3, 4))) bool fail_here(Error *error, const Token *token,
                                                     const char *format, ...);

// Adds a place on the way to an error that has one already, such as "called from here", or else
// makes the token its place. Gives false.
bool fail_through(Error *error, const Token *token, const char *note);
