// Whether an input is a capture, by its first bytes. One that cannot be read is none.
#pragma once

#include <stdbool.h>

// Plain or compressed with zstd.
bool peek_file_is_capture(const char *path);
// Takes nothing from the input, so it knows only a plain capture, in a file or a pipe.
bool peek_stdin_is_capture(void);
