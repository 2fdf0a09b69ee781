// Something to call through a procedure linkage table.
long library_leaf(long value);

long library_leaf(long value)
{
	return value + 1;
}
