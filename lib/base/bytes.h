// Integers in a stated byte order, at any alignment. The caller has checked the bounds.
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum byte_order { ORDER_LITTLE, ORDER_BIG };

static inline uint16_t load_u16(const void *place, enum byte_order order)
{
	uint16_t value;
	memcpy(&value, place, sizeof(value));
	return order == ORDER_BIG ? be16toh(value) : le16toh(value);
}

static inline uint32_t load_u32(const void *place, enum byte_order order)
{
	uint32_t value;
	memcpy(&value, place, sizeof(value));
	return order == ORDER_BIG ? be32toh(value) : le32toh(value);
}

static inline uint64_t load_u64(const void *place, enum byte_order order)
{
	uint64_t value;
	memcpy(&value, place, sizeof(value));
	return order == ORDER_BIG ? be64toh(value) : le64toh(value);
}

// A pointer-sized value: `width` is 4 or 8.
static inline uint64_t load_word(const void *place, size_t width, enum byte_order order)
{
	return width == 8 ? load_u64(place, order) : load_u32(place, order);
}

static inline void store_u64(void *place, uint64_t value, enum byte_order order)
{
	value = order == ORDER_BIG ? htobe64(value) : htole64(value);
	memcpy(place, &value, sizeof(value));
}

static inline void store_word(void *place, uint64_t value, size_t width, enum byte_order order)
{
	char bytes[sizeof(value)];
	store_u64(bytes, value, order);
	memcpy(place, bytes + (order == ORDER_BIG ? sizeof(bytes) - width : 0), width);
}

// The low `bits` bits of `value`, read as two's complement.
static inline int64_t sign_extend(uint64_t value, uint32_t bits)
{
	return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

// `alignment` is a power of two.
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
	return (value + alignment - 1) & ~(alignment - 1);
}
