#include "unpack/cached.h"

#include "archive/locate.h"
#include "base/file.h"
#include "perf/capture.h"

// An entry can be a hard link to a file that has since changed.
static bool has_entry(const struct archive *host, struct span raw_id, bool is_kernel)
{
	CLEANUP(buffer_deinit) struct buffer hex = { 0 };
	buffer_put_hex_bytes(&hex, raw_id);
	const struct span id = buffer_span(&hex);
	struct path path;
	if (is_kernel)
		return find_by_build_id(host->cache, id, "kallsyms", &path);
	if (!find_by_build_id(host->cache, id, "elf", &path) &&
	    !find_by_build_id(host->cache, id, "vdso", &path))
		return false;
	CLEANUP(code_file_deinit) struct code_file file = CODE_FILE_MISSING;
	error_destroy(code_file_try(&file, path.text, id, STATUS_OK));
	return file.object != NULL;
}

bool is_all_in_cache(const char *capture_path)
{
	// Looking at a pipe would consume it.
	if (!file_is_regular(capture_path))
		return false;
	CLEANUP(archive_deinit) struct archive host = { 0 };
	AUTO(perf_capture) *capture = NULL;
	error_destroy(
		error_first(archive_init(&host, NULL), perf_capture_open(capture_path, &capture)));
	if (!capture)
		return false;

	const struct perf_metadata *metadata = &capture->metadata;
	if (metadata->kernel_build_id.size && !has_entry(&host, metadata->kernel_build_id, true))
		return false;
	for (uint32_t i = 0; i < metadata->build_ids.count; i++)
		if (!has_entry(&host, *(const struct span *)dict_value(&metadata->build_ids, i),
			       false))
			return false;
	return metadata->build_ids.count > 0;
}
