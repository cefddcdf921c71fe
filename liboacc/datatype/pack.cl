/* Packs and unpacks any type.  Each work-item moves two units of 1 to 16 bytes of the stream,
   a group's width apart, so that it has two loads in flight.

   A type is up to three loops around a core.  The loops come by value.  The core is a plain run,
   or is described in memory by a table or a tree; there is one kernel for each. */

/* As in device.c.  A unit's index in the stream is read as a number in a mixed radix, whose lowest
   digit is its place in the core. */
struct shape {
  ulong first, count;                 /* units */
  ulong radix0, radix1, radix2;       /* 0 where the digit takes all that is left */
  ulong inverse0, inverse1, inverse2; /* (2^64 - 1) / radix */
  long stride0, stride1, stride2, stride3;
  long origin; /* of the stream's first byte, from the typed pointer */
  uint unit, granule_bits, unpack, unused;
};

/* Removes and returns the lowest digit of *REST. */
ulong take_digit(ulong *rest, ulong radix, ulong inverse) {
  ulong quotient = mul_hi(*rest, inverse);
  ulong digit = *rest - quotient * radix;
  if (digit >= radix) {
    digit -= radix;
    quotient++;
  }
  *rest = quotient;
  return digit;
}

/* Where the core of unit INDEX starts.  *PLACE is the lowest digit times its stride. */
long find_core(struct shape shape, ulong index, long *place) {
  ulong rest = shape.first + index;
  long offset = shape.origin;
  if (shape.radix0 == 0) {
    *place = (long)rest * shape.stride0;
    return offset;
  }
  *place = (long)take_digit(&rest, shape.radix0, shape.inverse0) * shape.stride0;
  if (shape.radix1 == 0) return offset + (long)rest * shape.stride1;
  offset += (long)take_digit(&rest, shape.radix1, shape.inverse1) * shape.stride1;
  if (shape.radix2 == 0) return offset + (long)rest * shape.stride2;
  offset += (long)take_digit(&rest, shape.radix2, shape.inverse2) * shape.stride2;
  return offset + (long)rest * shape.stride3;
}

ulong first_unit(void) { return 2 * get_global_id(0) - get_local_id(0); }

/* The last work-items have no second unit, and move their first twice. */
ulong second_unit(struct shape shape, ulong first) {
  ulong second = first + get_local_size(0);
  return second < shape.count ? second : first;
}

#define MOVE_BOTH(type)                                                                            \
  {                                                                                                \
    type one = *(__global type *)(shape.unpack ? packed1 : typed1);                                \
    type two = *(__global type *)(shape.unpack ? packed2 : typed2);                                \
    *(__global type *)(shape.unpack ? typed1 : packed1) = one;                                     \
    *(__global type *)(shape.unpack ? typed2 : packed2) = two;                                     \
  }

void move_units(struct shape shape, __global uchar *typed1, __global uchar *packed1,
                __global uchar *typed2, __global uchar *packed2) {
  if (shape.unit == 16) MOVE_BOTH(uint4)
  if (shape.unit == 8) MOVE_BOTH(ulong)
  if (shape.unit == 4) MOVE_BOTH(uint)
  if (shape.unit == 2) MOVE_BOTH(ushort)
  if (shape.unit == 1) MOVE_BOTH(uchar)
}

long find_in_run(struct shape shape, ulong index) {
  long place;
  long core = find_core(shape, index, &place);
  return core + place;
}

/* The table gives the offset of each granule of the core's stream, in granules. */
long find_in_table(struct shape shape, ulong index, __global const int *table) {
  long place;
  long core = find_core(shape, index, &place);
  long granule = (long)1 << shape.granule_bits;
  return core + table[place >> shape.granule_bits] * granule + (place & (granule - 1));
}

/* A node of the tree is: its count of blocks; whether they repeat a child; each one's start in the
   stream; each one's offset; and if they do, for each the child's size (0 for a plain run), its
   stride, and its node (0 for a run).  The root is at 0. */
long find_in_tree(struct shape shape, ulong index, __global const long *tree) {
  long place;
  long offset = find_core(shape, index, &place);
  long node = 0;
  do {
    long count = tree[node];
    __global const long *starts = tree + node + 2;
    long block = 0;
    for (long left = count; left > 1; left -= left >> 1)
      if (starts[block + (left >> 1)] <= place) block += left >> 1;
    place -= starts[block];
    offset += starts[count + block];
    if (tree[node + 1] == 0) break;
    __global const long *repeat = starts + 2 * count + 3 * block;
    if (repeat[0] == 0) break;
    long copy = place / repeat[0];
    place -= copy * repeat[0];
    offset += copy * repeat[1];
    node = repeat[2];
  } while (node != 0);
  return offset + place;
}

__kernel void pack_strided(__global uchar *typed, __global uchar *packed, struct shape shape) {
  ulong i = first_unit(), j = second_unit(shape, i);
  if (i < shape.count)
    move_units(shape, typed + find_in_run(shape, i), packed + i * shape.unit,
               typed + find_in_run(shape, j), packed + j * shape.unit);
}

__kernel void pack_by_table(__global uchar *typed, __global uchar *packed, struct shape shape,
                            __global const int *table) {
  ulong i = first_unit(), j = second_unit(shape, i);
  if (i < shape.count)
    move_units(shape, typed + find_in_table(shape, i, table), packed + i * shape.unit,
               typed + find_in_table(shape, j, table), packed + j * shape.unit);
}

__kernel void pack_by_tree(__global uchar *typed, __global uchar *packed, struct shape shape,
                           __global const long *tree) {
  ulong i = first_unit(), j = second_unit(shape, i);
  if (i < shape.count)
    move_units(shape, typed + find_in_tree(shape, i, tree), packed + i * shape.unit,
               typed + find_in_tree(shape, j, tree), packed + j * shape.unit);
}
