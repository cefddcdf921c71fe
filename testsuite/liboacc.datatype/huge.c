/* Large streams, and positions and distances past 32 bits. */
#include "../liboacc.array/support/expect_ok.h"
#include <oacc/datatype.h>
#include <openacc.h>

/* Enough for several threads and chunks, whose ends fall inside the runs. */
static void many_chunks(void) {
  const size_t runs = 400001, size = runs * 7 * sizeof(int);
  int *typed = malloc(runs * 8 * sizeof(int));
  void *packed = acc_malloc(size);
  EXPECT(typed && packed);
  for (size_t i = 0; i < 8 * runs; i++) typed[i] = (int)i;
  oacc_type type;
  EXPECT_OK(oacc_type_vector(runs, 7, 8, OACC_TYPE_INT32, &type));
  EXPECT_OK(oacc_pack(typed, 1, type, packed, 1));
  EXPECT_OK(oacc_unpack(packed, 1, type, typed + 1, 1));
  oacc_type_free(type);
  acc_wait(1);
  for (size_t i = 0; i < 8 * runs; i++) EXPECT(typed[i] == (int)(i % 8 ? i - 1 : i));
  acc_free(packed);
  free(typed);
}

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
  many_chunks();
  far_into_a_stream();
  if (acc_get_device_type() == acc_device_nvidia) far_apart_in_memory();
  return 0;
}
