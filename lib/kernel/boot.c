#include "kernel/boot.h"

#include <inttypes.h>

#include "elf/identity.h"

#define UIMAGE_MAGIC "\x27\x05\x19\x56"

struct extent_in_file {
	uint64_t offset, size;
};

struct container {
	const char *name;
	size_t magic_offset;
	const char *magic;
	size_t header_size;
	// A size of 0 means that this header does not say.
	struct extent_in_file (*locate)(const char *header);
};

static uint32_t little(const char *header, size_t offset)
{
	return load_u32(header + offset, ORDER_LITTLE);
}

// The payload's offset counts from the end of the real-mode sectors, and came with protocol 2.08.
static struct extent_in_file locate_in_bzimage(const char *header)
{
	if (load_u16(header + 0x206, ORDER_LITTLE) < 0x208)
		return (struct extent_in_file){ 0 };
	const uint64_t sectors = header[0x1f1] ? (uint8_t)header[0x1f1] : 4;
	return (struct extent_in_file){ (sectors + 1) * 512 + little(header, 0x248),
					little(header, 0x24c) };
}

static struct extent_in_file locate_in_zboot(const char *header)
{
	return (struct extent_in_file){ little(header, 8), little(header, 12) };
}

static struct extent_in_file locate_in_uimage(const char *header)
{
	return (struct extent_in_file){ 64, load_u32(header + 12, ORDER_BIG) };
}

// The kernel starts at the second page. Versions 3 and 4 no longer store the page's size; before
// version 1, vendors kept other things in the version's place.
static struct extent_in_file locate_in_android(const char *header)
{
	const uint32_t version = little(header, 40);
	return (struct extent_in_file){ version == 3 || version == 4 ? 4096 : little(header, 36),
					little(header, 8) };
}

static struct extent_in_file locate_in_qualcomm(const char *header)
{
	return (struct extent_in_file){ 20, little(header, 16) };
}

static const struct container containers[] = {
	{ "bzImage", 0x202, "HdrS", 0x250, locate_in_bzimage },
	{ "EFI zboot image", 4, "zimg", 16, locate_in_zboot },
	{ "uImage", 0, UIMAGE_MAGIC, 64, locate_in_uimage },
	{ "Android boot image", 0, "ANDROID!", 44, locate_in_android },
	{ "Qualcomm image", 0, "UNCOMPRESSED_IMG", 20, locate_in_qualcomm },
};

struct error *boot_payload(struct span image, struct span *payload)
{
	for (size_t i = 0; i < COUNT_OF(containers); i++) {
		const struct container *container = &containers[i];
		if (image.size < container->header_size ||
		    !span_starts(span_skip(image, container->magic_offset), container->magic))
			continue;
		const struct extent_in_file extent = container->locate(image.data);
		if (extent.offset + extent.size > image.size)
			return error_create(
				"the %s is cut short: its kernel ends at offset %" PRIu64
				", past its %zu bytes; copy the file again",
				container->name, extent.offset + extent.size, image.size);
		if (extent.offset && extent.size)
			*payload = (struct span){ image.data + extent.offset, (size_t)extent.size };
		break;
	}
	return NULL;
}

const struct arch *boot_arch(struct span image)
{
	enum { UIMAGE_MACHINE = 29 };
	if (!span_starts(image, UIMAGE_MAGIC) || image.size <= UIMAGE_MACHINE ||
	    !image.data[UIMAGE_MACHINE])
		return arch_by_boot_image(image);
	for (const struct arch *const *arch = arch_registry; *arch; arch++)
		if (memchr((*arch)->uimage_machines, image.data[UIMAGE_MACHINE],
			   sizeof((*arch)->uimage_machines)))
			return *arch;
	return NULL;
}

struct span boot_elf_payload(const struct elf_file *file)
{
	static const char *const names[] = { ".kernel:vmlinux.strip", ".kernel:vmlinux.bin",
					     ".piggydata", ".vmlinux.bin.compressed" };
	if (file->header.e_type != ET_EXEC && file->header.e_type != ET_DYN)
		return SPAN("");
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const struct elf_section *section = elf_section_named(file, span_of(names[i]));
		if (section)
			return section->bytes;
	}
	// Other wrappers name no section. They run in the kernel's half of memory, or are bare.
	const bool runs_high = file->header.e_entry >> (file->target.is_64 ? 63 : 31);
	const bool is_bare =
		!elf_section_of_type(file, SHT_SYMTAB) && !elf_has_segment(file, PT_NOTE);
	if (elf_is_kernel(file) || elf_has_segment(file, PT_DYNAMIC) || !(runs_high || is_bare))
		return SPAN("");
	return span_skip(file->bytes, SELFMAG);
}
