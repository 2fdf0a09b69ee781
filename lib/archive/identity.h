// What a row says about the code that ran, and whether a file can be shown to be that code.
#pragma once

#include "base/buffer.h"

#define KERNEL_OBJECT "[kernel.kallsyms]"
#define VDSO_OBJECT "[vdso]"

enum code_kind {
	CODE_FILE,
	CODE_VDSO,
	CODE_JIT, // anonymous memory; the path is that of the process's symbol map
	CODE_KERNEL,
	CODE_MODULE,
	CODE_REGISTERED, // a BPF program or trampoline, whose name the capture itself holds
};

// The columns `object`, `build_id`, `anchor` and `origin`, unescaped.
struct identity {
	enum code_kind kind;
	struct span path;
	struct span build_id; // hex
	struct span anchor;
	struct span origin;
};

enum code_kind code_kind_of(struct span path, struct span anchor, bool is_kernel_mode);
// The digits in the path of a JIT map; empty for any other path.
struct span jit_map_pid(struct span path);
// Where its file was, without the mark that the kernel gives a file that was deleted while mapped.
struct span identity_file_path(const struct identity *identity);
// What the kernel calls a module.
void identity_put_module_name(const struct identity *identity, struct buffer *out);
// Whether two ids are the same as far as perf records them. `recorded` is hex, `own` raw bytes.
bool build_id_matches(struct span recorded, struct span own);

// Stands in for a build id: TIME,KEY,HOST. The key is MAJOR:MINOR:INODE:GENERATION for a file, and
// RELEASE:BUILD_ID of the kernel for what comes with one.
struct origin {
	uint64_t time; // nanoseconds since 1970; a file changed after this is not the one that ran
	struct span key, host;
};

// In place of an origin: a newer file took this one's path while the capture was recorded.
#define ORIGIN_REPLACED "replaced"

struct file_key {
	uint32_t major, minor;
	uint64_t inode, generation;
};

void origin_put(const struct origin *origin, struct buffer *out);
void file_key_put(const struct file_key *key, struct buffer *out);
void kernel_key_put(struct span release, struct span build_id, struct buffer *out);
// All empty if the text is none.
struct origin origin_parse(struct span text);
bool file_key_parse(struct span text, struct file_key *key);

// The kernel that this code is, or came with. Either part may be empty.
struct kernel_key {
	struct span release, build_id;
};

struct kernel_key identity_kernel(const struct identity *identity);
