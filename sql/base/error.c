#include "sql/base/error.h"

#include <stdio.h>

#include "sql/base/buffer.h"

void error_set(Error *error, const char *format, ...) {
  Buffer message = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&message, format, arguments);
  va_end(arguments);
  snprintf(error->message, sizeof error->message, "%s", buffer_string(&message));
  buffer_free(&message);
}
