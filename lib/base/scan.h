// Tests on many bytes at once, through the compilers' portable vectors.
#pragma once

#include "base/bytes.h"

// On x86-64 the build sets this, and allows AVX2, for files named *_wide.c.
#ifdef SCAN_WIDE
enum { SCAN_WIDTH = 32 };
#else
enum { SCAN_WIDTH = 16 };
#endif

// Signed, so that one comparison with ' ' finds both control and non-ASCII bytes.
typedef int8_t scan_bytes __attribute__((vector_size(SCAN_WIDTH)));
typedef char plain_bytes __attribute__((vector_size(SCAN_WIDTH)));

static inline scan_bytes scan_load(const char *place)
{
	scan_bytes bytes;
	memcpy(&bytes, place, sizeof(bytes));
	return bytes;
}

// Bit i is set where a comparison held for byte i.
static inline uint32_t scan_mask(scan_bytes comparison)
{
#if defined(SCAN_WIDE)
	return (uint32_t)__builtin_ia32_pmovmskb256((plain_bytes)comparison);
#elif defined(__SSE2__)
	return (uint32_t)__builtin_ia32_pmovmskb128((plain_bytes)comparison);
#else
	// The multiplication gathers each byte's top bit in the highest byte.
	const uint64_t tops = 0x8080808080808080, gather = 0x0002040810204081;
	const uint64_t low = load_u64(&comparison, ORDER_LITTLE) & tops;
	const uint64_t high = load_u64((const char *)&comparison + 8, ORDER_LITTLE) & tops;
	return (uint32_t)(low * gather >> 56 | (high * gather >> 56) << 8);
#endif
}

// Where no bit is set, some position up to 64.
static inline uint64_t scan_lowest_bit(uint64_t bits)
{
#ifdef SCAN_WIDE
	return __builtin_ia32_tzcnt_u64(bits);
#else
	return (uint64_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
#endif
}

// All but printable ASCII. Adding one turns DEL negative.
static inline scan_bytes scan_is_unprintable(scan_bytes bytes)
{
	typedef uint8_t wrapping_bytes __attribute__((vector_size(SCAN_WIDTH)));
	return (scan_bytes)((wrapping_bytes)bytes + 1) <= ' ';
}

// Whether this processor can run those files.
static inline bool scan_can_be_wide(void)
{
#ifdef __x86_64__
	return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
#else
	return false;
#endif
}
