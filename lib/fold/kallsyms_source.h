// The kernel's symbol tables as assembler. Byte order is left to the assembler.
#pragma once

#include "kernel/kallsyms_format.h"
#include "table/reader.h"

struct kallsyms_request {
	// With the encoding KALLSYMS_ENCODING_LIMIT, the addresses choose one.
	struct kallsyms_format format;
	const char *name_column;
	// The symbol from which the linker is to count addresses, or NULL for plain numbers.
	const char *anchor;
};

// Writes to standard output, once all of the input has proved fit.
struct error *kallsyms_emit(const struct kallsyms_request *request, struct table_reader *reader);
