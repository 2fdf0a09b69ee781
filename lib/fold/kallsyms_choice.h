// A kallsyms format from the words by which users name its parts.
#pragma once

#include "base/error.h"
#include "kernel/kallsyms_format.h"

// Any word may be NULL. Without an encoding, the format's is KALLSYMS_ENCODING_LIMIT. An error
// lists the choices.
struct error *kallsyms_choose_format(const char *layout, const char *encoding,
				     const char *word_size, struct kallsyms_format *format);
