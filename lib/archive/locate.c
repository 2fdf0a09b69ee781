#include "archive/locate.h"

#include <stdio.h>

#include "archive/host.h"
#include "base/file.h"

void code_file_deinit(struct code_file *file)
{
	object_release(&file->debug);
	object_release(&file->object);
	free(file->problem);
	free(file->path);
	free(file->debug_path);
	close_indirect(&file->transient_fd);
	*file = CODE_FILE_MISSING;
}

struct error *code_file_reject(struct code_file *file, enum status status, const char *format, ...)
{
	if (file->problem || file->object)
		return NULL;
	file->status = status;
	va_list arguments;
	va_start(arguments, format);
	struct error *err = string_vformat(&file->problem, format, arguments);
	va_end(arguments);
	return err;
}

static struct error *reject_id(struct code_file *file, const char *path, struct span own_id)
{
	CLEANUP(buffer_deinit) struct buffer own = { 0 };
	buffer_put_hex_bytes(&own, own_id);
	return code_file_reject(file, STATUS_MISMATCH, "%s is another build (%s)", path,
				own.size ? buffer_string(&own) : "it has no build id");
}

struct error *code_file_try(struct code_file *file, const char *path, struct span build_id,
			    enum status without_id)
{
	if (file->object)
		return NULL;
	AUTO(object) *object = NULL;
	struct error *unreadable = object_open(path, &object);
	if (unreadable) {
		struct error *err =
			code_file_reject(file, STATUS_NO_OBJECT, "%s", error_message(unreadable));
		error_destroy(unreadable);
		return err;
	}
	if (build_id.size && !build_id_matches(build_id, object_build_id(object)))
		return reject_id(file, path, object_build_id(object));
	free(TAKE(file->problem));
	file->status = build_id.size ? STATUS_OK : without_id;
	file->object = TAKE(object);
	return string_format(&file->path, "%s", path);
}

static struct error *try_inside(struct code_file *file, const char *root, struct span path,
				const struct identity *identity)
{
	struct path found;
	if (file->object || !path_find_inside(root, path, &found))
		return NULL;
	return code_file_try(file, found.text, identity->build_id, STATUS_UNVERIFIED);
}

static struct error *try_perf_tree(struct code_file *file, const char *tree,
				   const struct identity *identity)
{
	struct path found;
	const char *member = identity->kind == CODE_VDSO ? "vdso" : "elf";
	if (file->object || !find_by_build_id(tree, identity->build_id, member, &found))
		return NULL;
	return code_file_try(file, found.text, identity->build_id, STATUS_OK);
}

static struct error *try_manifest(struct code_file *file, const struct archive *archive,
				  const struct identity *identity,
				  const struct manifest_entry *entry)
{
	struct path found;
	if (!status_is_found(entry->status))
		return code_file_reject(file, entry->status, "it was %s when the pack was made",
					entry->status == STATUS_MISMATCH ? "already replaced" :
									   "missing");
	if (!path_find_inside(archive->directory, entry->file, &found))
		return NULL;
	// A table has no note; its binary's was checked when it was packed.
	TRY(code_file_try(file, found.text, entry->segments.size ? SPAN("") : identity->build_id,
			  entry->status));
	if (file->object)
		file->segments = entry->segments;
	return NULL;
}

static struct error *try_archive(struct code_file *file, const struct archive *archive,
				 const struct identity *identity)
{
	if (span_is(identity->path, VDSO_OBJECT))
		TRY(try_inside(file, archive->directory, SPAN("vdso"), identity));
	if (identity->kind == CODE_JIT)
		TRY(try_inside(file, archive->directory, span_base_name(identity->path), identity));
	TRY(try_inside(file, archive->root, identity_file_path(identity), identity));
	return try_perf_tree(file, archive->directory, identity);
}

static struct error *try_host_path(struct code_file *file, const char *cache,
				   const struct identity *identity)
{
	struct path found;
	if (file->object || !span_starts(identity_file_path(identity), "/") ||
	    !path_find_inside("", identity_file_path(identity), &found))
		return NULL;
	if (identity->build_id.size)
		return code_file_try(file, found.text, identity->build_id, STATUS_OK);
	const bool is_jit = identity->kind == CODE_JIT;
	const enum status status = is_jit ? host_jit_map_status(identity, found.text) :
					    host_file_status(identity, found.text, cache);
	if (status == STATUS_MISMATCH)
		return code_file_reject(
			file, status, "%s %s", found.text,
			is_jit ?
				"may be another process's" :
				"has changed since the recording, which has no build id for it (perf record --buildid-mmap)");
	return status_is_found(status) ? code_file_try(file, found.text, SPAN(""), status) : NULL;
}

static void adopt_if_found(struct code_file *file, struct code_file *other)
{
	if (!other->object)
		return;
	code_file_deinit(file);
	*file = *other;
	*other = CODE_FILE_MISSING;
}

static struct error *try_host_vdso(struct code_file *file, const struct identity *identity)
{
	if (file->object || !span_is(identity->path, VDSO_OBJECT) ||
	    (!identity->build_id.size && !host_runs_kernel(identity)))
		return NULL;
	CLEANUP(code_file_deinit) struct code_file own = CODE_FILE_MISSING;
	own.transient_fd = host_open_vdso();
	char path[32];
	snprintf(path, sizeof(path), "/proc/self/fd/%d", own.transient_fd);
	TRY(code_file_try(&own, path, identity->build_id, STATUS_OK));
	// That this machine has another kernel is no mismatch.
	adopt_if_found(file, &own);
	return NULL;
}

// The id in a capture's header is the last file's at that path. Often only the recording machine
// can tell that another ran, and then the pack lists that one, without an id.
static bool was_replaced(const struct archive *archive, const struct identity *identity)
{
	if (span_is(identity->origin, ORIGIN_REPLACED))
		return true;
	const struct manifest_entry *earlier = manifest_find(
		&archive->manifest, &(const struct identity){ .path = identity->path });
	return earlier && earlier->status == STATUS_MISMATCH &&
	       !manifest_find(&archive->manifest, identity);
}

struct error *code_file_locate(struct code_file *file, const struct archive *archive,
			       const struct identity *identity)
{
	if (was_replaced(archive, identity))
		return code_file_reject(file, STATUS_MISMATCH,
					"it was replaced during the recording (perf record "
					"--buildid-mmap tells versions apart)");
	const struct manifest_entry *entry = manifest_find(&archive->manifest, identity);
	if (entry)
		TRY(try_manifest(file, archive, identity, entry));
	// What the pack has at this path may be another version, which only an id could tell.
	if (entry && entry->status != STATUS_NO_OBJECT && !identity->build_id.size)
		return NULL;
	TRY(try_archive(file, archive, identity));

	// This machine may well have another build at the same path. That is a mismatch only if it
	// is where the user expects the file to come from: when there is no archive to speak of.
	CLEANUP(code_file_deinit) struct code_file local = CODE_FILE_MISSING;
	struct code_file *from_host = archive->root && !file->object ? &local : file;
	TRY(try_host_path(from_host, archive->cache, identity));
	TRY(try_perf_tree(from_host, archive->cache, identity));
	TRY(try_host_vdso(from_host, identity));
	adopt_if_found(file, &local);
	return NULL;
}

bool code_file_has_code(const struct code_file *file)
{
	return file->object && object_kind(file->object) != OBJECT_TEXT && file->transient_fd < 0;
}

bool code_file_address_of_offset(const struct code_file *file, uint64_t offset, uint64_t *address)
{
	if (file->segments.size)
		return segments_address_of_offset(file->segments, offset, address);
	return object_address_of_offset(file->object, offset, address);
}
