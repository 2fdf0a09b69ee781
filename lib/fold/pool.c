#include "fold/pool.h"

#include "base/memory.h"

void pool_deinit(struct pool *pool)
{
	buffer_deinit(&pool->text);
	free(pool->strings);
}

static struct error *too_large(void)
{
	return error_create("the strings pass the limit of 2 GiB; fold them in parts");
}

struct error *pool_store(struct pool *pool, struct span bytes, struct pool_string *place)
{
	static const char padding[POOL_FRONT_PADDING];
	if (!pool->text.size)
		buffer_put(&pool->text, SPAN_OF_VALUE(padding));
	if (pool->text.size + pool->count + bytes.size > POOL_LIMIT)
		return too_large();
	*place = (struct pool_string){ (uint32_t)pool->text.size, (uint32_t)bytes.size };
	buffer_put(&pool->text, bytes);
	return buffer_check(&pool->text);
}

struct error *pool_list(struct pool *pool, struct pool_string place)
{
	// Each string gains a NUL in the table.
	if (pool->text.size + pool->count >= POOL_LIMIT)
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
