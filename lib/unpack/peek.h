// Whether an input is a capture, by its first bytes. One that cannot be read is none.
#pragma once

#include <stdbool.h>

// Plain or compressed with zstd.
bool peek_file_is_capture(const char *path);

enum stdin_kind { STDIN_CAPTURE, STDIN_OTHER, STDIN_EITHER };

// Takes nothing from the input, a file or a pipe, so it cannot see into compressed data.
enum stdin_kind peek_stdin(void);
