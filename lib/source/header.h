// The header of a unit's part of .debug_line: its files, and how to read the program that follows.
#pragma once

#include "base/cursor.h"
#include "source/file.h"

struct line_file {
	struct span name;
	uint64_t directory;
	struct span path; // once somebody has asked for it
};

// Directories are listed as files are. Both lists are numbered from 0, as in DWARF 5.
struct line_files {
	struct line_file *items;
	size_t count, capacity;
};

struct line_header {
	struct cursor program;
	uint8_t instruction_size, line_range, first_special_opcode;
	int8_t line_base;
	struct span operand_counts; // of the standard opcodes, from 1
	struct span build_directory;
	struct line_files directories, files;
};

// `header` is all zero but for `build_directory`.
struct error *line_header_init(struct line_header *header, const struct debug_file *file,
			       uint64_t offset);
void line_header_deinit(struct line_header *header);

// Joins a file's path, in `arena`. It is empty if there is no such file.
struct error *line_header_path(struct line_header *header, uint64_t number, struct arena *arena,
			       struct span *path);
