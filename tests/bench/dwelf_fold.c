// The peer of `ksym-fold --blob BLOB NAMES`: the same job through elfutils' string tables.
#include <elfutils/libdwelf.h>
#include <stdio.h>

#include "base/contents.h"
#include "base/output.h"
#include "base/replace.h"

struct name {
	struct span text;
	Dwelf_Strent *entry;
};

static struct error *write_rows(const struct name *names, size_t count)
{
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	buffer_put_string(&out, "name\tstr_offset\n");
	for (size_t i = 0; i < count; i++) {
		buffer_put(&out, names[i].text);
		buffer_put_byte(&out, '\t');
		buffer_put_decimal(&out, dwelf_strent_off(names[i].entry));
		buffer_put_byte(&out, '\n');
		TRY(output_spill(&out));
	}
	return output_flush(&out);
}

static struct error *fold(const char *blob_path, const char *names_path)
{
	CLEANUP(file_contents_deinit) struct file_contents input = { 0 };
	TRY(file_contents_init(&input, names_path));
	// The library wants a NUL after each string.
	CLEANUP(buffer_deinit) struct buffer text = { 0 };
	buffer_put(&text, input.bytes);
	TRY(buffer_check(&text));

	Dwelf_Strtab *table = dwelf_strtab_init(false);
	AUTO_FREE struct name *names = NULL;
	size_t count = 0, capacity = 0;
	for (struct span rest = buffer_span(&text); rest.size; count++) {
		const struct span line = span_cut(&rest, '\n');
		text.data[span_end(line) - text.data] = '\0';
		TRY(GROW(names, capacity, count + 1));
		names[count] = (struct name){ line, dwelf_strtab_add_len(table, line.data,
									 line.size + 1) };
	}
	Elf_Data blob;
	if (!dwelf_strtab_finalize(table, &blob))
		return error_no_memory();
	TRY(file_replace(blob_path, (struct span){ blob.d_buf, blob.d_size }));
	return write_rows(names, count);
}

int main(int argc, char **argv)
{
	const struct error *err =
		argc == 3 ? fold(argv[1], argv[2]) : error_create("usage: BLOB NAMES");
	if (err)
		fprintf(stderr, "dwelf_fold: %s\n", error_message(err));
	return err != NULL;
}
