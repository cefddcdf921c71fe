/* Goes before every program that an OpenCL driver builds. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#ifdef POCL_DEVICE_ADDRESS_BITS
/* For a small range PoCL tells its optimiser that the offsets are small too, whatever they are.
   A factor that is always 1, though not provably so, hides that claim. */
static inline size_t oacc_true_offset(uint oacc_d) {
  size_t oacc_zero = (get_num_groups(2) - 1) * (3 - get_work_dim());
  return get_global_offset(oacc_d) * (1 + oacc_zero * 0x9e3779b97f4a7c15UL);
}
#define get_global_offset(d) oacc_true_offset(d)
#define get_global_id(d) (get_global_offset(d) + get_group_id(d) * get_local_size(d) + get_local_id(d))
#endif

/* A range that its groups do not divide is launched in pieces, and these answer for the whole.
   A piece's third offset holds a mark and, for each dimension, how many ids follow the piece.
   A one-dimensional piece has the whole range's offset as its second.  The high bits of its first
   two offsets are in the third. */
static inline bool oacc_in_piece(void) { return get_global_offset(2) >= OACC_PIECE_MARK; }

static inline bool oacc_in_line_piece(void) {
  return oacc_in_piece() && !(get_global_offset(2) & OACC_PIECE_IS_2D);
}

static inline size_t oacc_field(uint oacc_first, uint oacc_bits) {
  return get_global_offset(2) >> oacc_first & ((1 << oacc_bits) - 1);
}

static inline size_t oacc_high_offset(uint oacc_d) {
  uint oacc_first = OACC_PIECE_REST_BITS + oacc_d * OACC_PIECE_HIGH_BITS;
  size_t oacc_high = oacc_field(oacc_first, OACC_PIECE_HIGH_BITS) << OACC_PIECE_LOW_BITS;
  return oacc_in_line_piece() ? oacc_high : 0;
}

static inline uint oacc_work_dim(void) {
  return oacc_in_line_piece() ? 1 : oacc_in_piece() ? 2 : get_work_dim();
}

static inline size_t oacc_global_id(uint oacc_d) {
  if (oacc_d == 0) return get_global_id(0) + oacc_high_offset(0);
  return oacc_in_piece() && oacc_d >= oacc_work_dim() ? 0 : get_global_id(oacc_d);
}

static inline size_t oacc_global_offset(uint oacc_d) {
  if (!oacc_in_piece()) return get_global_offset(oacc_d);
  return oacc_d == 0 && oacc_in_line_piece() ? get_global_offset(1) + oacc_high_offset(1) : 0;
}

static inline size_t oacc_global_size(uint oacc_d) {
  if (!oacc_in_piece() || oacc_d >= oacc_work_dim()) return get_global_size(oacc_d);
  size_t oacc_end = get_global_offset(oacc_d) + oacc_high_offset(0) + get_global_size(oacc_d);
  size_t oacc_rest = oacc_field(oacc_d * OACC_PIECE_REST_BITS, OACC_PIECE_REST_BITS);
  return oacc_end + oacc_rest - oacc_global_offset(oacc_d);
}

#undef get_global_id
#undef get_global_offset
#define get_work_dim() oacc_work_dim()
#define get_global_id(d) oacc_global_id(d)
#define get_global_offset(d) oacc_global_offset(d)
#define get_global_size(d) oacc_global_size(d)
