/* The preprocessor, and all that C, C++ and OpenCL C do not read alike.  checks.c has the options. */
#include "check.clh"
#include "check.clh"
#include <far.clh>

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define QUOTE(x) #x
#define FIRST(x, ...) x
#define COUNT(...) FOURTH(__VA_ARGS__, 3, 2, 1, 0)
#define FOURTH(a, b, c, d, ...) d
#define CALL(f, x) f(x)
#define NOTHING
#define DEFINE_SUM(type) type JOIN(sum_, type)(type a, type b) { return a + b; }
DEFINE_SUM(int)
DEFINE_SUM(double)
#define ping(x) x *pong
#define pong(x) ping(x)

#if defined(FLAG) && GIVEN > 4 && !defined UNSET && (0 && 1 / 0 || 1) && -1 < 0 && -1 > 0u
#if 0
it's not "C
#elif (1 << 40) > 0xffffffff && 'a' == 97 && UNSET == 0 && __OPENCL_VERSION__ >= 120
#define BRANCH 2
#else
#error wrong branch
#endif
#endif

void check_preprocessor(__global int *results, int zero) {
  CHECK(GIVEN == 5 && FLAG == 1 && TWICE(4) == 8 && FAR_AWAY == 77 && BRANCH == 2);
  CHECK(sum_int(2, zero + 3) == 5 && sum_double(0.5, zero) == 0.5);
  CHECK(JOIN(1, GIVEN) == 15 && PASTE(, 7) == 7 && PASTE(7, ) == 7 && PASTE(0x, 1f) == 31);
  CHECK(sizeof QUOTE(a  + "b\n") == 10 && sizeof("ab" "c") == 4 && "a\x41\101"[2] == 'A');
  CHECK(FIRST(1, 2, 3) == 1 && COUNT(a) == 1 && COUNT(a, (b, c), d) == 3);
  CHECK(CALL(TWICE, CALL(TWICE, 3)) == 12 && - NOTHING - 1 == 1);
  int JOIN(po, ng) = 5;
  CHECK(ping(2)(9) == 90);
  int line = __LINE__ + \
             2;
  CHECK(__LINE__ == line);
}

typedef enum { RED, GREEN = 4, BLUE } colour;
enum { WIDTH = BLUE + 1 };
struct pair { char small; double large; };
typedef struct { struct pair pairs[2]; float4 lanes; short tail; } nest;
typedef struct __attribute__((aligned(32))) { int a; int b __attribute__((aligned(8))); } wide;
typedef union { uint word; uchar bytes[4]; } both;
struct link { __global struct link *next; int value; };

__constant int primes[] = {2, 3, 5, 7, WIDTH + 5};
__constant int count = sizeof primes / sizeof primes[0];
__constant float halves[2][2] = {0.5, 1, {1.5f, 2}};
__constant struct pair origin = {'x', M_PI};
#if defined __OACC_HOST__ || defined __OACC_CUDA__
__constant double beyond = -INFINITY;
#else /* NVIDIA's OpenCL takes INFINITY for no constant */
__constant double beyond = -DBL_MAX * 2;
#endif

/* Names that mean something to C++, to CUDA or to the C library. */
int new(int class, int this) { return class - this; }
float sinf(float x) { return sin(x) + 1; }
int norm(int threadIdx) { return threadIdx * 2; }
static inline struct pair swap(struct pair p) { return (struct pair){p.large, p.small}; }
int later(int (*rows)[2], const int n);

void check_declarations(__global int *results, int zero) {
  colour c = zero + 4;
  c++;
  CHECK(c == BLUE && WIDTH == 6 && sizeof c == 4);
  CHECK(count == 5 && primes[zero + 4] == 11 && halves[zero + 1][0] == 1.5f && halves[0][1] == 1);
  CHECK(origin.small == 'x' && origin.large > 3.14 && beyond < -DBL_MAX);
  CHECK(new(5, zero + 2) == 3 && sinf(zero) == 1 && norm(zero + 4) == 8);
  nest n[2] = {{{{1, zero + 2}}, (float4)(3), 4}};
  CHECK(n[0].pairs[0].large == 2 && n[0].pairs[1].small == 0 && n[0].lanes.w == 3 && n[1].tail == 0);
  CHECK(sizeof(nest) == 64 && (char *)&n[1] - (char *)&n[0] == 64 && (char *)&n->tail - (char *)n == 48);
  wide w[2] = {{.b = 9}};
  CHECK(sizeof w == 64 && (char *)&w[1].b - (char *)w == 40 && w[0].a == 0 && w[0].b == 9);
  both b = {0x04030201 + zero};
  CHECK(b.bytes[2] == 3);
  struct pair pair = swap((struct pair){.small = 1, .large = zero + 2});
  CHECK(pair.small == 2 && pair.large == 1);
  const int size = 3;
  int rows[size][2] = {[1] = {1, 2}, {3, 4}};
  CHECK(later(rows, size) == 10);
  void *untyped = rows;
  int *typed = untyped;
  CHECK(typed[2] == 1 && 3[typed] == 2 && typed != NULL && (zero ? typed : 0) == 0);
  __global int *again = (__global int *)((ulong)results + 4) - 1;
  CHECK(again == results && (uint)again == (uint)(size_t)results);
  __constant int *prime = primes + 1;
  CHECK(*++prime == 5);
}

int later(int (*rows)[2], const int n) {
  int sum = 0;
#pragma unroll 2
  for (int i = 0; i < n; i++) {
    int j = i, i = rows[j][0];
    sum += i + rows[j][1];
  }
  return sum;
}

int classify(int x) {
  switch (x) {
  case RED:
  case GREEN - 3:
    return 1;
  case 'a': {
    int y = 2;
    x = y;
  }
  default:
    if (x > 50) goto far;
    break;
  }
  int near = x;
  return near;
far:
  return -1;
}

void check_operators(__global int *results, int zero) {
  int one = zero + 1, shifted = one;
  shifted <<= 35 + zero;
  CHECK(one << (33 + zero) == 2 && (long)one << (65 + zero) == 2 && shifted == 8);
  CHECK(0x80000000 >> (zero - 1) == 1 && -8 >> (one + 32) == -4 && (uchar)one << 8 == 256);
  CHECK(sizeof 'a' == 4 && sizeof(one < 2) == 4 && sizeof(one ? (char)1 : (char)2) == 4);
  CHECK(sizeof 2147483648 == 8 && sizeof 0x80000000 == 4 && sizeof 1.0 == 8 && sizeof(1.f * 1L) == 4);
  CHECK((char)(zero + 200) < 0 && '\xff' == -1 && (bool)(zero + 256) == true);
  CHECK(-7 / (one + 1) == -3 && -7 % (one + 1) == -1 && (zero, one) == 1);
  long wide = 100;
  shifted /= -2 * one;
  wide %= 70 / (one + 1) / one;
  CHECK(shifted == -4 && wide == 30 && -6 / (uint)one == 4294967290u && (wide /= -one) == -30);
  CHECK(classify(one) == 1 && classify(97 + zero) == 2 && classify(60 + zero) == -1);
  CHECK(0x1.8p1f == 3 && 1e2 == 100 && 010 == 8 && INT_MIN < 0 && ULONG_MAX + one == 0);
}

void check_integers(__global int *results, int zero) {
  uint u = zero;
  long l = zero;
  char c = zero;
  CHECK(abs(zero - 3) - 4 > 0 && sizeof abs(c) == 1 && abs_diff(u + 2, 7u) == 5);
#if defined __OACC_HOST__ || defined __OACC_CUDA__ /* PoCL 3.1 overflows in these */
  CHECK(abs(INT_MIN + zero) == 0x80000000u && abs_diff(INT_MIN + zero, INT_MAX) == UINT_MAX);
#endif
  CHECK(add_sat(INT_MAX + zero, 1) == INT_MAX && add_sat(l + LONG_MIN, -1L) == LONG_MIN);
  CHECK(add_sat((uchar)(u + 200), (uchar)100) == 255 && add_sat((char)(c - 100), (char)20) == -80);
  CHECK(sub_sat(u + 1, 2u) == 0 && sub_sat(zero, INT_MIN) == INT_MAX && sub_sat(l, 5L) == -5);
  CHECK(hadd(UINT_MAX + u, UINT_MAX) == UINT_MAX && rhadd(zero + 1, 2) == 2 && hadd(zero - 1, -2) == -2);
  CHECK(clamp(zero + 9, 1, 5) == 5 && min(l - 1, 1L) == -1 && max(u - 1, 1u) == UINT_MAX);
  CHECK(clamp(zero + 900, 0, 255) == 255 && clamp(zero + 9, 0, 255) != 255 && clamp(l - 9, 0L, 5L) == 0);
  CHECK(clz(u) == 32 && clz(zero + 1) == 31 && clz(l + 1) == 63 && clz((char)(c - 1)) == 0);
  CHECK(clz((ushort)(u + 1)) == 15 && clz(l) == 64 && clz(c) == 8);
  CHECK(popcount(zero - 1) == 32 && popcount(l - 1) == 64 && popcount((char)(c - 1)) == 8);
  CHECK(mul_hi(u - 1, u - 1) == UINT_MAX - 1 && mul_hi(zero - 2, 3) == -1);
  CHECK(mul_hi(ULONG_MAX + l, 10UL) == 9 && mul_hi(LONG_MIN + l, -4L) == 2 && mul_hi(l - 1, 1L) == -1);
  CHECK(mad_hi(u - 1, 2u, 5u) == 6 && mul24(zero - 3, 4) == -12 && mad24(u + 3, 4u, 5u) == 17);
  CHECK(rotate(u + 0x80000001, 1u) == 3 && rotate((uchar)(u + 0x81), (uchar)9) == 3 && rotate(l + 5, 0L) == 5);
  CHECK(upsample(zero - 1, 2u) == -4294967294L && upsample((uchar)(u + 1), (uchar)2) == 258);
  CHECK(select(1, 2, zero + 1) == 2 && select(1.0, 2.0, l) == 1 && bitselect(u, ~u, 0xf0u) == 0xf0);
  CHECK(any(zero - 1) && !any(zero + 1) && !all(l + 1));
}

void check_conversions(__global int *results, int zero) {
  float f = zero;
  double d = zero;
  CHECK(convert_int(f - 2.7f) == -2 && convert_int_rte(f + 2.5f) == 2 && convert_int_rte(d + 3.5) == 4);
  CHECK(convert_int_rtp(f + 2.1f) == 3 && convert_long_rtn(d - 2.1) == -3 && convert_int_rtz(d + 2.9) == 2);
  CHECK(convert_int_sat(f + 3e9f) == INT_MAX && convert_int_sat(d - 3e9) == INT_MIN);
  CHECK(convert_uchar_sat(f - 1) == 0 && convert_uchar_sat_rte(f + 254.6f) == 255);
  CHECK(convert_ulong_sat(d + 1e30) == ULONG_MAX && convert_long_sat(f - 1e30f) == LONG_MIN);
  CHECK(convert_char_sat(zero + 300) == 127 && convert_char_sat(zero - 300) == -128);
  CHECK(convert_uint_sat(zero - 1) == 0 && convert_int_sat(UINT_MAX + zero) == INT_MAX);
  CHECK(convert_ulong_sat(zero - 1) == 0 && convert_long_sat(zero - 1) == -1 && convert_uchar(zero + 257) == 1);
  CHECK(convert_float(zero + 16777217) == 16777216 && convert_double_rtz(f + 0.5f) == 0.5);
  CHECK(as_uint(f + 1) == 0x3f800000 && as_double(0x4000000000000000L + zero) == 2);
}

void check_reals(__global int *results, int zero) {
  float f = zero, nan = f + NAN, whole;
  double d = zero, cosine;
  int exponent;
  CHECK(sizeof sqrt(f) == 4 && sizeof sqrt(d) == 8 && sizeof pow(f, 2) == 4);
  CHECK(isnan(nan) == 1 && !isnan(f) && isinf(f - INFINITY) == 1 && isfinite(d) && !isfinite(nan));
  CHECK(!isnormal(d) && isnormal(f + 1) && signbit(-f) == 1 && signbit(d - 1) == 1 && !signbit(d));
  CHECK(isunordered(nan, f) && !isordered(nan, f) && isnotequal(nan, nan) && !islessgreater(nan, f));
  CHECK(isless(f, 1.f) && islessequal(f, f) && isgreater(1.0, d) && isgreaterequal(d, d) && isequal(d, d));
  CHECK(fmin(nan, f + 1) == 1 && fmin(f + 1, nan) == 1 && fmax(nan, f) == 0 && fmax(f, nan) == 0);
  CHECK(maxmag(f - 3, 2.f) == -3 && minmag(d - 3, 2.0) == 2 && min(f, 1.f) == 0 && max(d, 1.0) == 1);
  CHECK(fract(f - 1.25f, &whole) == 0.75f && whole == -2 && fract(f - 1e-20f, &whole) < 1);
  CHECK(modf(f - 1.25f, &whole) == -0.25f && whole == -1);
  CHECK(frexp(d + 12, &exponent) == 0.75 && exponent == 4 && ldexp(f + 3, 2) == 12);
  CHECK(sincos(d, &cosine) == 0 && cosine == 1 && pown(f - 2, 3) == -8 && isnan(powr(f - 2, 2.f)));
  CHECK(fma(d + 0x1.00000004p0, 0x1.00000004p0, -0x1.00000008p0) == 0x1p-60 && mad(f + 2, 3.f, 4.f) == 10);
  CHECK(round(f + 2.5f) == 3 && rint(d + 2.5) == 2 && trunc(f - 2.5f) == -2 && nextafter(f + 1, 2.f) == 1 + FLT_EPSILON);
  CHECK(clamp(f + 3, 0.f, 1.f) == 1 && mix(d + 2, 4.0, 0.25) == 2.5 && step(1.f, f) == 0 && step(f, f) == 1);
  CHECK(smoothstep(0.f, 2.f, f + 1) == 0.5f && sign(d - 3) == -1 && sign(nan) == 0);
  CHECK(fabs(degrees(d + M_PI) - 180) < 1e-12 && fabs(radians(f + 90) - M_PI_2_F) < 1e-6f);
  CHECK(sinpi(d + 1e15) == 0 && cospi(f + 0.5f) == 0 && cospi(d + 3) == -1);
  CHECK(fabs(native_exp(f + 1) - M_E_F) < 1e-3f && fabs(half_sqrt(f + 4) - 2) < 1e-2f);
  CHECK(fabs(native_divide(f + 1, 4.f) - 0.25f) < 1e-3f && fabs(native_recip(f + 2) - 0.5f) < 1e-3f);
}

CHECKS(checks) {
  check_preprocessor(results, zero);
  check_declarations(results, zero);
  check_operators(results, zero);
  check_integers(results, zero);
  check_conversions(results, zero);
  check_reals(results, zero);
}
