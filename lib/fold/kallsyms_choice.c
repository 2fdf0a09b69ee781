#include "fold/kallsyms_choice.h"

#include "base/buffer.h"
#include "base/memory.h"

static struct error *choose_layout(const char *name, struct kallsyms_format *format)
{
	CLEANUP(buffer_deinit) struct buffer known = { 0 };
	for (format->layout = kallsyms_layouts; format->layout->name; format->layout++) {
		if (strcmp(format->layout->name, name) == 0)
			return NULL;
		buffer_printf(&known, " %s", format->layout->name);
	}
	return error_create("no layout '%s'; each is named for the first release that has it:%s",
			    name, buffer_string(&known));
}

static struct error *choose_encoding(const char *name, struct kallsyms_format *format)
{
	CLEANUP(buffer_deinit) struct buffer known = { 0 };
	for (format->encoding = 0; format->encoding < KALLSYMS_ENCODING_LIMIT; format->encoding++) {
		if (!kallsyms_format_exists(format))
			continue;
		if (strcmp(kallsyms_encoding_names[format->encoding], name) == 0)
			return NULL;
		buffer_printf(&known, " %s", kallsyms_encoding_names[format->encoding]);
	}
	return error_create("no encoding '%s' in layout %s with %d-byte words; it has:%s", name,
			    format->layout->name, format->word_size, buffer_string(&known));
}

struct error *kallsyms_choose_format(const char *layout, const char *encoding,
				     const char *word_size, struct kallsyms_format *format)
{
	*format = (struct kallsyms_format){ .encoding = KALLSYMS_ENCODING_LIMIT, .word_size = 8 };
	if (word_size && strcmp(word_size, "4") == 0)
		format->word_size = 4;
	else if (word_size && strcmp(word_size, "8") != 0)
		return error_create("a word has 4 or 8 bytes, not '%s'", word_size);
	TRY(choose_layout(layout ? layout : "6.4", format));
	return encoding ? choose_encoding(encoding, format) : NULL;
}
