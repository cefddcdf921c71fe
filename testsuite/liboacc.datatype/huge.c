/* Streams and distances past 32 bits, in kernels and on the host. */
#include "../liboacc.array/support/expect_ok.h"
#include <oacc/datatype.h>
#include <openacc.h>

/* Strides of 0 repeat a few bytes into a stream of over 2^62, whose end is packed. */
static void far_into_a_stream(void) {
  unsigned char bytes[64], packed[1000];
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)i;
  unsigned char *source = acc_malloc(sizeof bytes);
  acc_memcpy_to_device(source, bytes, sizeof bytes);
  const size_t repeats = 300000000000000007, total = repeats * 7 * 3;
  oacc_type row, rows, type;
  EXPECT_OK(oacc_type_vector(7, 1, 3, OACC_TYPE_BYTE, &row));
  EXPECT_OK(oacc_type_hvector(repeats, 1, 0, row, &rows));
  EXPECT_OK(oacc_type_hvector(3, 1, 20, rows, &type));
  for (size_t end = total / 3 + 500; end < total + 1000; end += total / 3 - 250) {
    size_t offset = end - sizeof packed;
    EXPECT_OK(oacc_pack_range(source, 1, type, offset, sizeof packed, packed, sizeof packed, 0,
                              acc_async_sync, NULL));
    for (size_t i = 0; i < sizeof packed; i++)
      EXPECT(packed[i] == (offset + i) / (total / 3) * 20 + (offset + i) % 7 * 3);
  }
  oacc_type_free(row);
  oacc_type_free(rows);
  oacc_type_free(type);
  acc_free(source);
}

/* These offsets do not fit the table that such a type would otherwise get. */
static void far_apart_in_memory(void) {
  const ptrdiff_t places[] = {(1L << 32) + 5, 0, (1L << 31) + 1};
  char *memory = acc_malloc((size_t)places[0] + 1);
  EXPECT(memory);
  oacc_type type;
  EXPECT_OK(oacc_type_hindexed_block(3, 1, places, OACC_TYPE_BYTE, &type));
  EXPECT_OK(oacc_unpack("abc", 1, type, memory, acc_async_sync));
  for (size_t i = 0; i < 3; i++) {
    char found;
    acc_memcpy_from_device(&found, memory + places[i], 1);
    EXPECT(found == "abc"[i]);
  }
  oacc_type_free(type);
  acc_free(memory);
}

int main(void) {
  far_into_a_stream();
  if (acc_get_device_type() == acc_device_nvidia) far_apart_in_memory();
  return 0;
}
