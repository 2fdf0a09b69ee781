#include "samples/sites.h"

#include "archive/debug.h"
#include "base/path.h"
#include "unwind/bare.h"

struct unwind_file {
	struct code_file file;
	struct frame_table *table; // NULL if the file is missing
};

void unwinder_deinit(struct unwinder *unwinder)
{
	for (size_t i = 0; i < unwinder->file_count; i++) {
		struct unwind_file *file = unwinder->files[i];
		if (file) {
			frame_table_release(&file->table);
			code_file_deinit(&file->file);
		}
		free(file);
	}
	free(unwinder->files);
	archive_deinit(&unwinder->archive);
	*unwinder = (struct unwinder){ .directory = unwinder->directory };
}

static struct error *open_archive(struct unwinder *unwinder, const struct perf_capture *capture)
{
	unwinder->has_archive = true;
	if (unwinder->directory)
		return archive_init(&unwinder->archive, unwinder->directory);
	AUTO_FREE char *directory = NULL;
	// A capture in several parts is itself a directory.
	TRY(path_beside(capture->sources[0].name, capture->source_count > 1 ? ".." : ".",
			&directory));
	return archive_init(&unwinder->archive, directory);
}

static struct error *load_file(const struct walk *walk, struct code_object *object,
			       struct unwind_file *file)
{
	struct unwinder *unwinder = walk->unwinder;
	file->file = CODE_FILE_MISSING;
	if (object->recorded.kind == CODE_JIT)
		return NULL;
	if (!unwinder->has_archive)
		TRY(open_archive(unwinder, walk->session->capture));
	TRY(session_look_ahead(walk->session));
	TRY(code_objects_describe(&walk->session->objects, object));
	TRY(code_file_locate(&file->file, &unwinder->archive, &object->identity));
	TRY(code_file_find_debug(&file->file, &unwinder->archive,
				 identity_file_path(&object->identity)));
	if (!file->file.object || !object_elf(file->file.object))
		return NULL;
	// An emulator maps programs that its registers say nothing about.
	const struct target target = object_target(file->file.object);
	if (target.arch != walk->session->arch ||
	    walk->registers != (target.is_64 ? target.arch->registers64 : target.arch->registers32))
		return NULL;
	return frame_table_create(file->file.object, file->file.debug, walk->registers,
				  &file->table);
}

static struct error *find_file(const struct walk *walk, struct code_object *object,
			       const struct unwind_file **file)
{
	struct unwinder *unwinder = walk->unwinder;
	TRY(GROW(unwinder->files, unwinder->file_capacity, (size_t)object->number + 1));
	while (unwinder->file_count <= object->number)
		unwinder->files[unwinder->file_count++] = NULL;
	struct unwind_file **slot = &unwinder->files[object->number];
	if (!*slot) {
		TRY(ALLOCATE(*slot, 1));
		TRY(load_file(walk, object, *slot));
	}
	*file = *slot;
	return NULL;
}

static struct place user_place(const struct walk *walk, uint64_t ip)
{
	return machine_place(&walk->session->machine, walk->sample->process, MODE_USER, ip);
}

// A trampoline's description should start a byte early, for the sake of callers, but not all do.
static struct error *prefer_signal_rule(struct frame_table *table, uint64_t return_address,
					const struct frame_rule **rule)
{
	const struct frame_rule *exact;
	TRY(frame_table_find(table, return_address, &exact));
	if (exact && exact->is_signal_frame)
		*rule = exact;
	return NULL;
}

// An entry point that is described says for itself that it is outermost; its neighbours are not.
static struct error *find_entry_code(const struct unwind_file *file, uint64_t address,
				     struct site *site)
{
	uint64_t entry;
	const struct frame_rule *rule;
	if (!is_near_entry(file->file.object, address, &entry))
		return NULL;
	TRY(frame_table_find(file->table, entry, &rule));
	site->is_entry_code = !rule;
	return NULL;
}

struct error *find_site(const struct walk *walk, uint64_t ip, bool is_caller, struct site *site)
{
	const struct place place = user_place(walk, ip);
	*site = (struct site){ .object = place.object };
	if (!place.object)
		return NULL;
	const struct unwind_file *file;
	TRY(find_file(walk, place.object, &file));
	uint64_t address;
	if (!file->table ||
	    !code_file_address_of_offset(&file->file, place.file_offset - is_caller, &address))
		return NULL;
	TRY(frame_table_find(file->table, address, &site->rule));
	site->is_in_known_vdso = place.object->recorded.kind == CODE_VDSO;
	if (site->rule && !site->is_in_known_vdso)
		return NULL;
	// A vdso may describe its trampolines as if they were functions.
	site->trampoline =
		find_trampoline(file->file.object, walk->registers, address + is_caller, is_caller);
	if (is_caller)
		TRY(prefer_signal_rule(file->table, address + 1, &site->rule));
	return site->is_in_known_vdso ? NULL : find_entry_code(file, address, site);
}

bool leads_elsewhere(const struct walk *walk, const struct site *leaf, uint64_t link)
{
	const struct code_object *object = user_place(walk, link).object;
	return object && object != leaf->object;
}
