#include "fold/pool.h"

#include <sys/mman.h>

#include "base/memory.h"

// The usual size of a huge page.
enum { FIRST_CAPACITY = 2 << 20 };

void pool_deinit(struct pool *pool)
{
	if (pool->text)
		munmap(pool->text, pool->text_capacity);
	free(pool->strings);
}

static struct error *too_large(void)
{
	return error_create("the strings pass the limit of 2 GiB; fold them in parts");
}

// Sorting visits the text at random, and huge pages spare it most faults and TLB misses. A kernel
// without them refuses the advice, harmlessly.
static struct error *grow_text(struct pool *pool, size_t needed)
{
	size_t capacity = FIRST_CAPACITY;
	while (capacity < needed)
		capacity *= 2;
	char *text = pool->text ?
			     mremap(pool->text, pool->text_capacity, capacity, MREMAP_MAYMOVE) :
			     mmap(NULL, capacity, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (text == MAP_FAILED)
		return error_no_memory();
	madvise(text, capacity, MADV_HUGEPAGE);
	pool->text = text;
	pool->text_capacity = capacity;
	return NULL;
}

struct error *pool_store(struct pool *pool, struct span bytes, struct pool_string *place)
{
	const size_t start = MAX(pool->text_size, (size_t)POOL_FRONT_PADDING);
	if (start + pool->count + bytes.size > POOL_LIMIT - POOL_BACK_PADDING)
		return too_large();
	if (start + bytes.size + POOL_BACK_PADDING > pool->text_capacity)
		TRY(grow_text(pool, start + bytes.size + POOL_BACK_PADDING));
	*place = (struct pool_string){ (uint32_t)start, (uint32_t)bytes.size };
	if (bytes.size)
		memcpy(pool->text + start, bytes.data, bytes.size);
	pool->text_size = start + bytes.size;
	return NULL;
}

struct error *pool_list(struct pool *pool, struct pool_string place)
{
	// Each string gains a NUL in the table.
	if (pool->text_size + pool->count >= POOL_LIMIT)
		return too_large();
	TRY(GROW(pool->strings, pool->capacity, pool->count + 1));
	pool->strings[pool->count++] = place;
	return NULL;
}

struct error *pool_add(struct pool *pool, struct span bytes)
{
	struct pool_string place;
	TRY(pool_store(pool, bytes, &place));
	return pool_list(pool, place);
}
