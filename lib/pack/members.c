#include "pack/members.h"

#include <gelf.h>
#include <unistd.h>

#include "archive/debug.h"
#include "base/path.h"
#include "pack/slim.h"
#include "resolve/catalog.h"
#include "symbols/tsv.h"

void pack_deinit(struct pack *pack)
{
	staging_deinit(&pack->staging);
	buffer_deinit(&pack->manifest);
}

static struct error *write_table(struct pack *pack, struct span member, const struct symtab *table)
{
	CLEANUP(buffer_deinit) struct buffer rows = { 0 };
	TRY(symtab_put_tsv(table, &rows));
	return staging_write(&pack->staging, member, buffer_span(&rows));
}

// The first is empty, so that a module, which has none, still shows as a table.
static void put_segments(Elf *elf, struct buffer *segments)
{
	segment_put(0, 0, 0, segments);
	GElf_Phdr segment;
	for (int i = 0; elf && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD)
			segment_put(segment.p_offset, segment.p_filesz, segment.p_vaddr, segments);
}

// Another version of the file may have its place already.
static void choose_member(struct pack *pack, const struct identity *identity, bool is_table,
			  struct buffer *member)
{
	if (identity->kind == CODE_JIT) {
		buffer_put(member, span_base_name(identity->path));
	} else if (!is_table && span_is(identity->path, VDSO_OBJECT)) {
		buffer_put_string(member, "vdso");
	} else if (!is_table && span_starts(identity_file_path(identity), "/")) {
		buffer_put_string(member, "root");
		buffer_put(member, identity_file_path(identity));
	}
	if (member->size && staging_has_room(&pack->staging, buffer_span(member)))
		return;
	member->size = 0;
	buffer_printf(member, "objects/%zu%s", ++pack->numbered, is_table ? ".tsv" : "");
}

static struct error *copy_by_id(struct pack *pack, struct span build_id, const struct object *debug)
{
	CLEANUP(buffer_deinit) struct buffer copy = { 0 };
	slim_debug_file(object_headers(debug), &copy);

	CLEANUP(buffer_deinit) struct buffer member = { 0 };
	buffer_put_string(&member, "root");
	put_debug_path(DEBUG_ROOT, build_id, &member);
	TRY(error_first(buffer_check(&copy), buffer_check(&member)));
	return staging_write(&pack->staging, buffer_span(&member), buffer_span(&copy));
}

static struct error *add_shared_debug_file(struct pack *pack, const struct code_file *file)
{
	if (!elf_section_named(object_headers(file->debug ? file->debug : file->object),
			       SPAN(".gnu_debugaltlink")))
		return NULL;
	struct path path;
	AUTO(source_map) *lines = NULL;
	// Debug information that cannot be read needs no companion.
	error_destroy(source_map_in_archive(file->debug ? file->debug : file->object,
					    file->debug ? file->debug_path : file->path,
					    pack->archive, false, &path, &lines));
	AUTO(object) *shared = path.text[0] ? open_regular_object(NULL, path.text) : NULL;
	return shared ? copy_by_id(pack, object_build_id(shared), shared) : NULL;
}

// It goes where the search for it looks first.
static struct error *add_debug_file(struct pack *pack, const struct identity *identity,
				    const struct code_file *file)
{
	if (!file->debug)
		return NULL;
	if (object_build_id(file->object).size)
		return copy_by_id(pack, object_build_id(file->object), file->debug);
	const struct span path = identity_file_path(identity);
	CLEANUP(buffer_deinit) struct buffer member = { 0 };
	buffer_put_string(&member, "root");
	buffer_put(&member, path_directory(path));
	buffer_put(&member, object_debug_link(file->object));
	TRY(buffer_check(&member));
	return staging_copy(&pack->staging, buffer_span(&member), file->debug_path);
}

struct error *pack_add_object(struct pack *pack, const struct binding *binding)
{
	const struct identity *identity = &binding->identity;
	const struct symbol_file *symbols = binding->code;
	if (!symbols) {
		const enum status status = binding->names ? STATUS_NO_OBJECT : binding->status;
		manifest_put_row(identity, &(struct manifest_entry){ .status = status },
				 &pack->manifest);
		return NULL;
	}
	const struct code_file *file = &symbols->file;
	const bool makes_table = pack->symbols_only && object_kind(file->object) != OBJECT_TEXT;
	CLEANUP(buffer_deinit) struct buffer member = { 0 };
	CLEANUP(buffer_deinit) struct buffer segments = { 0 };
	buffer_put(&segments, file->segments);
	if (makes_table)
		put_segments(object_elf(file->object), &segments);
	choose_member(pack, identity, segments.size > 0, &member);
	TRY(error_first(buffer_check(&member), buffer_check(&segments)));

	const struct manifest_entry entry = { file->status, buffer_span(&member),
					      buffer_span(&segments) };
	manifest_put_row(identity, &entry, &pack->manifest);
	if (makes_table)
		return write_table(pack, entry.file, &symbols->table);
	TRY(staging_copy(&pack->staging, entry.file, file->path));
	TRY(add_debug_file(pack, identity, file));
	return add_shared_debug_file(pack, file);
}

static struct error *copy_if_readable(struct pack *pack, const char *folder, const char *name,
				      const struct path *path)
{
	AUTO_FREE char *member = NULL;
	TRY(string_format(&member, "%s%s", folder, name));
	return access(path->text, R_OK) == 0 ?
		       staging_copy(&pack->staging, span_of(member), path->text) :
		       NULL;
}

static struct error *add_kernel_table(struct pack *pack, const struct binding *binding)
{
	const struct kernel_table_place *place = &binding->table->place;
	const bool has_kcore = place->kcore.text[0] && !pack->symbols_only;
	// A table from another boot is right only by its id, so it goes where perf would keep it.
	const struct span id = identity_kernel(&binding->identity).build_id;
	AUTO_FREE char *folder = NULL;
	if (place->is_verified && (!place->is_live || binding->table_base != binding->base))
		TRY(string_format(&folder, ".build-id/%.2s/%.*s/", id.data,
				  SPAN_SHOWN(span_skip(id, 2))));
	else
		TRY(string_format(&folder, "%s", has_kcore ? "kcore_dir/" : ""));
	if (place->is_vouched_for && !*folder && staging_has_room(&pack->staging, SPAN("kallsyms")))
		manifest_put_row(KERNEL_TABLE_IDENTITY,
				 &(struct manifest_entry){ STATUS_OK, .file = SPAN("kallsyms") },
				 &pack->manifest);
	TRY(copy_if_readable(pack, folder, "kallsyms", &place->kallsyms));
	TRY(copy_if_readable(pack, folder, "modules", &place->modules));
	TRY(copy_if_readable(pack, folder, "kernel-notes", &place->notes));
	return has_kcore ? copy_if_readable(pack, folder, "kcore", &place->kcore) : NULL;
}

struct error *pack_add_kernel(struct pack *pack, const struct binding *binding)
{
	if (binding->table)
		TRY(add_kernel_table(pack, binding));
	if (binding->identity.kind != CODE_KERNEL || !binding->code)
		return NULL;
	if (pack->symbols_only)
		return write_table(pack, SPAN("vmlinux.tsv"), &binding->code->table);
	return staging_copy(&pack->staging, SPAN("kernel"), binding->code->file.path);
}
