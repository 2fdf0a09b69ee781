// Takes containers and compression off a file, layer by layer.
#include <ar.h>

#include "compress/decompress.h"
#include "elf/identity.h"
#include "kernel/boot.h"
#include "kernel/flat.h"
#include "kernel/search.h"
#include "object/internal.h"
#include "symbols/text.h"

enum { DEPTH_LIMIT = 8, STREAM_LIMIT = 256 };

struct recogniser {
	struct object *object;
	// Over all layers and false starts.
	size_t streams_tried;
	uint64_t bytes_unpacked;
};

struct layer {
	struct span bytes;
	uint32_t depth;
	// Inside a boot image, so that only a kernel will do.
	bool in_boot_image;
	// No header vouches for it: it may as well be firmware, or a member of some archive.
	bool was_searched_for;
	const struct arch *arch; // as the layers around it show
};

static struct error *recognise(struct recogniser *recogniser, struct layer layer);

static struct layer inner_layer(struct layer outer, struct span bytes)
{
	outer.bytes = bytes;
	outer.depth++;
	return outer;
}

static struct error *recognise_payload(struct recogniser *recogniser, struct layer outer,
				       struct span payload)
{
	outer.in_boot_image = true;
	return recognise(recogniser, inner_layer(outer, payload));
}

static struct error *recognise_stream(struct recogniser *recogniser, struct layer layer,
				      const struct compression *compression)
{
	CLEANUP(buffer_deinit) struct buffer unpacked = { 0 };
	struct span rest = layer.bytes;
	struct error *err = decompress(compression, &rest, &unpacked);
	recogniser->streams_tried++;
	recogniser->bytes_unpacked += unpacked.size;
	TRY(err);
	TRY(recognise(recogniser, inner_layer(layer, buffer_span(&unpacked))));
	// Unlike the binary formats, text does not show that its end is missing.
	if (recogniser->object->kind == OBJECT_TEXT && !is_all_zero(rest))
		return error_create(
			"offset %zu: what follows the %s data is damaged, or of another kind",
			layer.bytes.size - rest.size, compression->name);
	// The innermost buffer is the one that the object goes on using.
	if (!recogniser->object->unpacked.data) {
		recogniser->object->unpacked = unpacked;
		unpacked = (struct buffer){ 0 };
	}
	return NULL;
}

struct error *error_no_kallsyms(void)
{
	return error_create("no kallsyms tables: the kernel was built without CONFIG_KALLSYMS, or "
			    "this is not one; use its System.map or its unstripped vmlinux");
}

static struct error *explain_no_tables(struct layer layer)
{
	if (layer.in_boot_image || layer.arch || span_search(layer.bytes, SPAN("Linux version ")))
		return error_no_kallsyms();
	return error_create(
		"not an ELF file, an archive, a kernel image or a symbol table in text");
}

// Magic numbers also occur in the code that unpacks the kernel, so each is tried in turn. The
// failure worth telling is that of the stream that unpacked to the most.
static struct error *search_streams(struct recogniser *recogniser, struct layer layer)
{
	struct error *failure = explain_no_tables(layer);
	const bool is_known_kernel = layer.in_boot_image || layer.arch;
	uint64_t most = layer.bytes.size / 4;
	const char *start = layer.bytes.data;
	layer.in_boot_image = layer.was_searched_for = true;
	for (const struct compression *compression;
	     recogniser->streams_tried < STREAM_LIMIT &&
	     recogniser->bytes_unpacked <= UNPACKED_LIMIT &&
	     (compression = compression_search(&layer.bytes));
	     layer.bytes = span_skip(layer.bytes, 1)) {
		const uint64_t before = recogniser->bytes_unpacked;
		struct error *err = recognise_stream(recogniser, layer, compression);
		if (!err) {
			error_destroy(failure);
			return NULL;
		}
		if (is_known_kernel && recogniser->bytes_unpacked - before > most) {
			most = recogniser->bytes_unpacked - before;
			err = error_wrap(err, "offset %td", layer.bytes.data - start);
			failure = error_first(err, failure);
		} else {
			error_destroy(err);
		}
	}
	return failure;
}

static struct error *recognise_flat(struct recogniser *recogniser, struct layer layer)
{
	struct object *object = recogniser->object;
	struct kallsyms_tables tables;
	TRY(kallsyms_search(layer.bytes, &(struct kallsyms_hints){ 0 }, &tables));
	if (!tables.count)
		return search_streams(recogniser, layer);
	object->kind = OBJECT_KERNEL_IMAGE;
	object->target = (struct target){ .arch = layer.arch,
					  .order = tables.format.order,
					  .is_64 = tables.format.word_size == 8 };
	object->build_id = flat_build_id(&tables);
	object->flat.tables = tables;
	object->flat.starts_at_text = layer.in_boot_image || layer.arch;
	return NULL;
}

static bool is_whole_kernel(const struct elf_file *file)
{
	struct kallsyms_tokens tokens;
	return file->header.e_type != ET_REL &&
	       (elf_is_kernel(file) || kallsyms_next_tokens(file->bytes, &(size_t){ 0 }, &tokens));
}

static struct error *recognise_elf(struct recogniser *recogniser, struct layer layer)
{
	struct object *object = recogniser->object;
	CLEANUP(elf_file_deinit) struct elf_file file = { 0 };
	TRY(elf_file_init(&file, elf_of_bytes(layer.bytes)));
	const struct span payload = boot_elf_payload(&file);
	if (payload.size) {
		const bool is_named = payload.data != file.bytes.data + SELFMAG;
		layer.arch = file.target.arch;
		struct error *err = is_named ?
					    recognise_payload(recogniser, layer, payload) :
					    search_streams(recogniser, inner_layer(layer, payload));
		if (!err || is_named)
			return err;
		error_destroy(err);
	}
	if (layer.was_searched_for && !is_whole_kernel(&file))
		return error_no_kallsyms();
	object->bytes = layer.bytes;
	object->target = file.target;
	object->build_id = elf_build_id(&file);
	object->elf = file;
	file = (struct elf_file){ 0 };
	const bool is_kernel = layer.in_boot_image || elf_is_kernel(&object->elf);
	const bool is_stripped =
		object->elf.header.e_type != ET_REL && !object_has_full_symbols(object);
	object->kind = is_kernel && is_stripped ? OBJECT_KERNEL_IMAGE : OBJECT_ELF;
	return NULL;
}

static struct error *recognise(struct recogniser *recogniser, struct layer layer)
{
	struct object *object = recogniser->object;
	if (layer.depth > DEPTH_LIMIT)
		return error_create("more than %d layers of containers and compression",
				    DEPTH_LIMIT);
	object->bytes = layer.bytes;
	const struct compression *compression = compression_of(layer.bytes);
	if (compression)
		return recognise_stream(recogniser, layer, compression);
	if (is_elf(layer.bytes))
		return recognise_elf(recogniser, layer);
	if (!layer.in_boot_image && span_starts(layer.bytes, ARMAG)) {
		object->kind = OBJECT_ARCHIVE;
		return NULL;
	}
	if (span_starts(layer.bytes, "!<thin>\n"))
		return error_create(
			"a thin archive only lists its members; name those files instead");
	if (!layer.in_boot_image && looks_like_text(layer.bytes)) {
		object->kind = OBJECT_TEXT;
		return NULL;
	}
	const struct arch *arch = boot_arch(layer.bytes);
	layer.arch = arch ? arch : layer.arch;
	struct span payload = SPAN("");
	TRY(boot_payload(layer.bytes, &payload));
	return payload.size ? recognise_payload(recogniser, layer, payload) :
			      recognise_flat(recogniser, layer);
}

struct error *object_recognise(struct object *object)
{
	return recognise(&(struct recogniser){ .object = object },
			 (struct layer){ .bytes = object->contents.bytes });
}
