// Whether what this machine has now is what a capture ran.
#pragma once

#include "archive/identity.h"
#include "archive/status.h"

#define HOST_KALLSYMS "/proc/kallsyms"
#define HOST_MODULES "/proc/modules"
#define HOST_KERNEL_NOTES "/sys/kernel/notes"

// For a file without a build id: ok, mismatch, or no-object if it was recorded on another host.
// `cache` is perf's, or NULL.
enum status host_file_status(const struct identity *identity, const char *path, const char *cache);

// A file as a recording knew it. Times are nanoseconds since 1970.
struct file_use {
	struct span host;
	struct file_key file;
	uint64_t start, first_mapped, end; // `start` is 0 and `end` UINT64_MAX if unknown
};

// Whether this is that host, and the build with this id (hex) took the file's place, by a new inode
// or in the old one, while the recording ran.
bool host_file_was_succeeded(const char *path, struct span build_id, const struct file_use *use);
// Unverified if the recorded process can have written this symbol map; else as above.
enum status host_jit_map_status(const struct identity *identity, const char *path);
// Whether the kernel that this code came with is the one now running, if perhaps booted again.
bool host_runs_kernel(const struct identity *identity);
// A file with the running kernel's vdso, which the caller closes; -1 if there is none.
int host_open_vdso(void);

// `notes` is a copy of HOST_KERNEL_NOTES: ok, mismatch, or unverified if either has no id.
enum status kernel_notes_status(const char *notes, struct span build_id);
