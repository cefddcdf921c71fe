/* Vector types. */
#include "check.clh"

__constant float4 corners[] = {(float4)(1, 2, 3, 4), (float4)(0.5f), {5, 6, 7, 8}};
__constant int3 steps = (int3)(1, -2, 3);
typedef struct { float x; float2 xy; } not_a_vector;

float2 twice(float2 v) { return v + v; }
float4 broadcast(float x) { return x; }
int next(int *counter) { return (*counter)++; }

void check_literals(__global int *results, int zero) {
  float4 v = (float4)(1, 2, 3, zero + 4), same = 7, braced = {4, 3, 2, 1};
  CHECK(v.x == 1 && v.y == 2 && v.z == 3 && v.w == 4 && same.x == 7 && same.w == 7 && braced.y == 3);
  CHECK_ALL((float4)(v.zw, 9, v.x) == (float4)(3, 4, 9, 1));
  CHECK_ALL((float8)(v, (float2)(zero), v.lo).hi == (float4)(0, 0, 1, 2));
  CHECK_ALL((int4)zero == (int4)(0) && (int4)true == -1 && (int4)(true) == 1);
  CHECK((float4)(1, 2, 3, 4).z == 3 && broadcast(zero + 2).z == 2 && twice(3).y == 6);
  CHECK(corners[zero].w == 4 && corners[zero + 1].z == 0.5f && corners[2].y == 6 && steps.y == -2);
  CHECK(sizeof(float3) == 16 && sizeof(double16) == 128 && sizeof v.xy == 8 && vec_step(int3) == 4);
  int counter = zero;
  CHECK_ALL((int4)(next(&counter)) == 0);
  CHECK(counter == 1);
  not_a_vector s = {1, (float2)(2, 3)};
  CHECK(s.x == 1 && s.xy.y == 3 && s.xy.yx.y == 2 && sizeof s == 16);
}

void check_swizzles(__global int *results, int zero) {
  int4 v = (int4)(1, 2, 3, 4) + zero, list[2] = {v, v}, *p = list;
  CHECK_ALL(v.wzyx == (int4)(4, 3, 2, 1) && v.xxyy == (int4)(1, 1, 2, 2));
  CHECK_ALL(v.even == (int2)(1, 3) && v.odd == v.s13 && v.hi.yx == v.S32);
  int16 wide = (int16)(v, v + 4, v + 8, v + 12);
  CHECK(wide.sf == 16 && wide.sA == 11 && wide.hi.lo.odd.y == 12  && v.xyz.lo.y == 2);
  v.xy = v.yx;
  CHECK_ALL(v == (int4)(2, 1, 3, 4));
  v.wx += (int2)(10, 20);
  v.hi.x = 0;
  (v.yz) *= 2;
  CHECK_ALL(v == (int4)(22, 2, 0, 14));
  wide.hi.even.lo = 0;
  CHECK_ALL(wide.s89ab == (int4)(0, 10, 0, 12));
  int counter = zero;
  list[next(&counter)].zw = v.xy = 5;
  CHECK(counter == 1 && list[0].w == 5 && list[0].x == 1 && v.y == 5 && list[1].w == 4);
  (*p++).lo++;
  --(*p).z;
  CHECK(list[0].y == 3 && list[0].z == 5 && list[1].z == 2);
}

void check_operators(__global int *results, int zero) {
  int4 i = (int4)(1, -2, 3, 0) + zero;
  float4 f = convert_float4(i);
  CHECK_ALL(2 * f - f / 2 + 1 == (float4)(2.5f, -2, 5.5f, 1));
  CHECK_ALL(-i % 2 == (int4)(-1, 0, -1, 0) && (~i & 7 | 8 ^ 1) == (int4)(15, 9, 13, 15));
  CHECK_ALL((f > 0) == (int4)(-1, 0, -1, 0) && !i == (int4)(0, 0, 0, -1));
  CHECK_ALL((i && i.yzwx) == (int4)(-1, -1, 0, 0) && (i || 0) == (int4)(-1, -1, -1, 0));
  CHECK(sizeof((double2)(1) < 2) == 16 && sizeof((uchar4)(1) == (uchar4)(2)) == 4);
  CHECK_ALL(i << 33 == i * 2 && i >> (int4)(0, 1, 1, 32) == (int4)(1, -1, 1, 0));
  uchar4 bytes = (uchar4)(250, 1, 2, 3) + (uchar)(zero + 10);
  CHECK_ALL(bytes == (uchar4)(4, 11, 12, 13) && bytes << (uchar4)(9) == bytes + bytes);
  CHECK_ALL((i ? f : 9.f) == (float4)(9, -2, 9, 9) && (f < 1 ? 1 : 2) == (int4)(2, 1, 2, 1));
  CHECK_ALL((zero ? f : f + 1) == f + 1);
  int4 before = i++;
  CHECK_ALL(before + 2 == ++i);
  i <<= 1;
  i -= before;
  f /= 2;
  CHECK_ALL(i == (int4)(5, 2, 7, 4) && f == (float4)(0.5f, -1, 1.5f, 0));
}

void check_functions(__global int *results, int zero) {
  float4 f = (float4)(1, -4, 9, 0) + (float)zero, whole;
  int4 i = convert_int4(f), exponents;
  CHECK_ALL(sqrt(fabs(f)) == (float4)(1, 2, 3, 0) && fmax(f, 2.f) == (float4)(2, 2, 9, 2));
  CHECK_ALL(clamp(i, 0, 5) == (int4)(1, 0, 5, 0) && abs(i) == (uint4)(1, 4, 9, 0));
  CHECK_ALL(mix(f, 3 * f, 0.5f) == 2 * f && ldexp(f, 1) == 2 * f && step(1.f, f) == (float4)(1, 0, 1, 0));
  CHECK_ALL(fract(f / 2, &whole) == (float4)(0.5f, 0, 0.5f, 0));
  CHECK_ALL(frexp(f, &exponents).xyz == (float3)(0.5f, -0.5f, 0.5625f));
  CHECK_ALL(whole == (float4)(0, -2, 4, 0) && exponents == (int4)(1, 3, 4, 0));
  CHECK_ALL(isnan(f / f) == (int4)(0, 0, 0, -1) && signbit(f) == (int4)(0, -1, 0, 0));
  CHECK_ALL(isless(convert_double2(f.xy), (double2)(0)) == (long2)(0, -1));
  CHECK_ALL(select(f, -f, i) == fabs(f) && select(i, -i, as_uint4(i)) == (int4)(1, 4, 9, 0));
  CHECK(any(i) && !all(i) && !any(i.xz) && all(i.yy));
  CHECK(dot(f, f) == 98 && dot(f.xyz, (float3)(1)) == 6 && fabs(distance(f.xw, f.yw) - 5) < 1e-5f);
  CHECK_ALL(cross(f.xww, f.wxw) == f.wwx);
  CHECK(cross(f, f.yzxw).w == 0);
  CHECK(fabs(length(f.xy * 1e30f) / 1e30f - sqrt(17.f)) < 1e-5f && fabs(fast_length(f.yw) - 4) < 1e-2f);
  CHECK(fabs(normalize(f.yw * 1e-30f).x + 1) < 1e-6f && normalize(f.ww).x == 0);
  CHECK_ALL(convert_uchar4_sat(i * 100) == (uchar4)(100, 0, 255, 0));
  CHECK_ALL(convert_int4_rte(f / 2) == (int4)(0, -2, 4, 0));
  CHECK(as_uchar4(0x04030201 + zero).z == 3 && as_long(i.xw) == 1 && as_int4(f).x == 0x3f800000);
  short row[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  CHECK_ALL(vload3(zero + 1, row) == (short3)(3, 4, 5));
  vstore3(vload4(1, row).wzy, zero, row + 1);
  CHECK_ALL(vload8(0, row) == (short8)(0, 7, 6, 5, 4, 5, 6, 7));
}

CHECKS(checks) {
  check_literals(results, zero);
  check_swizzles(results, zero);
  check_operators(results, zero);
  check_functions(results, zero);
}
