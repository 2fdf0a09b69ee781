// Prints its own backtrace by name, from a table that is linked in: it works when stripped.
#include <execinfo.h>
#include <inttypes.h>
#include <stdio.h>

// Defined in the file that symbol-table writes.
const char *ksym_lookup(uint64_t address, uint64_t *offset);

static void print_backtrace(void)
{
	enum { DEPTH = 16 };
	void *returns[DEPTH];
	const int count = backtrace(returns, DEPTH);
	for (int i = 0; i < count; i++) {
		// A call may end its function, so a return address is looked up one byte back.
		uint64_t offset;
		const char *name = ksym_lookup((uintptr_t)returns[i] - 1, &offset);
		if (name)
			printf("%s+0x%" PRIx64 "\n", name, offset + 1);
		else
			puts("(in a library)");
	}
}

static void read_sensor(void)
{
	print_backtrace();
}

static void retry_read_sensor(void)
{
	read_sensor();
}

int main(void)
{
	retry_read_sensor();
	return 0;
}
