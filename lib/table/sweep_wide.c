#include "table/sweep.h"

void sweep_wide(struct field_index *index, struct span lines, int8_t separator)
{
	sweep(index, lines, separator);
}
