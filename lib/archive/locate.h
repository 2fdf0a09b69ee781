// Finds the file that ran: in the archive first, and on this machine only with proof.
#pragma once

#include "archive/archive.h"
#include "object/object.h"

// Start one as CODE_FILE_MISSING.
struct code_file {
	enum status status;
	// When nothing was found: the cause, if it is more than that no such file exists.
	char *problem;

	struct object *object, *debug; // `debug` may be NULL
	char *path, *debug_path;
	// The running kernel's vdso has a path only within this process, for as long as this is
	// open.
	int transient_fd;
	// Where only a symbol table was packed; see manifest_entry.
	struct span segments;
};

#define CODE_FILE_MISSING ((struct code_file){ .status = STATUS_NO_OBJECT, .transient_fd = -1 })

void code_file_deinit(struct code_file *file);

// For all but the kernel itself. Not finding it is no error.
struct error *code_file_locate(struct code_file *file, const struct archive *archive,
			       const struct identity *identity);
// Takes `path` if nothing is found yet and its note has the wanted id (hex). With none wanted, it
// takes it with the status `without_id`.
struct error *code_file_try(struct code_file *file, const char *path, struct span build_id,
			    enum status without_id);
// Records why a file was not taken. The first reason stands.
struct error *code_file_reject(struct code_file *file, enum status status, const char *format, ...)
	PRINTF_LIKE(3);

// Whether other programs can read its code at `path`.
bool code_file_has_code(const struct code_file *file);
bool code_file_address_of_offset(const struct code_file *file, uint64_t offset, uint64_t *address);
