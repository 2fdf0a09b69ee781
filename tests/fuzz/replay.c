// Stands in for libFuzzer's main: runs a target once on each file.
#include "base/contents.h"
#include "target.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		CLEANUP(file_contents_deinit) struct file_contents file = { 0 };
		const struct error *err = file_contents_init(&file, argv[i]);
		// A copy of the exact size lets a sanitizer see a read past the end.
		AUTO_FREE uint8_t *copy = NULL;
		if (err || (err = ALLOCATE(copy, file.bytes.size))) {
			fprintf(stderr, "%s\n", error_message(err));
			return 1;
		}
		memcpy(copy, file.bytes.data, file.bytes.size);
		LLVMFuzzerTestOneInput(copy, file.bytes.size);
	}
	return argc < 2;
}
