#include "report/folder.h"

#include <unistd.h>

#include "base/memory.h"

struct error *report_folder_init(struct report_folder *folder, const char *directory)
{
	*folder = (struct report_folder){ 0 };
	TRY(string_format(&folder->functions, "%s/functions.tsv", directory));
	TRY(string_format(&folder->instructions, "%s/instructions.tsv", directory));
	TRY(string_format(&folder->objects, "%s/objects.tsv", directory));
	TRY(string_format(&folder->stacks, "%s/stacks.folded", directory));
	TRY(string_format(&folder->notes, "%s/notes.txt", directory));
	TRY(string_format(&folder->page, "%s/report.html", directory));
	TRY(string_format(&folder->captures, "%s/captures.tsv", directory));
	TRY(string_format(&folder->overall, "%s/overall.tsv", directory));
	return string_format(&folder->stamp, "%s/stamp", directory);
}

void report_folder_deinit(struct report_folder *folder)
{
	free(folder->functions);
	free(folder->instructions);
	free(folder->objects);
	free(folder->stacks);
	free(folder->notes);
	free(folder->page);
	free(folder->captures);
	free(folder->overall);
	free(folder->stamp);
}

bool report_has(const char *path)
{
	return access(path, F_OK) == 0;
}
