/* What the translator refuses, and what it tells of kernels. */
#include "language/translate.h"
#include "unit.h"
#include <stdio.h>
#include <string.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
/* The fault of each row is on line 2. */
#define TOP(text) "\n" text
#define BODY(text) "kernel void k(global int *p, float4 v, int n, float f) {\n" text "\n}"
#define OUTSIDE " is outside liboacc's subset of OpenCL C"

static const struct {
  const char *source, *message;
} faults[] = {
    {TOP("kernel void k(read_only image2d_t i) {}"), "'read_only'" OUTSIDE},
    {BODY("half h;"), "'half'" OUTSIDE},
    {BODY("long long x;"), "'long long'"},
    {BODY("*p = 1ULL;"), "a long long constant"},
    {BODY("long double x;"), "'long double'" OUTSIDE},
    {BODY("f = 1.0h;"), "a half or long double constant"},
    {BODY("*p = sub_group_reduce_add(n);"),
     "'sub_group_reduce_add' is not declared, nor a built-in"},
    {BODY("v = shuffle(v, (uint4)(0));"), "'shuffle' is not declared"},
    {BODY("*p = threadIdx.x;"), "'threadIdx' is not declared"},
    {BODY("__syncthreads();"), "'__syncthreads' is not declared"},
    {BODY("f = sqrtf(f);"), "'sqrtf' is not declared"},
    {BODY("uint32_t x;"), "unknown type name 'uint32_t'"},
    {BODY("typedef long uint;"), "'uint' is the name of a built-in type"},
    {BODY("int a[n];"), "an array whose size is not an integer constant" OUTSIDE},
    {BODY("int a[1 << 20];"), "variables take more than"},
    {BODY("static int x;"), "static or program-scope variable"},
    {TOP("global int x;"), "static or program-scope variable"},
    {TOP("constant int x;"), "needs a value"},
    {TOP("constant int x = get_global_id(0);"), "in a constant" OUTSIDE},
    {TOP("void f(void) { local int x; }"), "only a kernel can declare a __local"},
    {BODY("local int x = 0;"), "cannot be given a value"},
    {BODY("local int a[4], *q;"), "different address spaces" OUTSIDE},
    {BODY("int *q = p;"), "a pointer to __global memory cannot become one to __private"},
    {BODY("local int *q = (local int *)p;"), "cannot become one to __local"},
    {TOP("kernel void k(constant int *c) { *c = 1; }"), "cannot change what is const"},
    {TOP("kernel void k(int *p) {}"), "must point at __global"},
    {TOP("kernel void k(bool b) {}"), "cannot be a bool"},
    {TOP("kernel int k(void) { return 0; }"), "must return void"},
    {TOP("int f(int n) { return f(n); }"), "recursion" OUTSIDE},
    {TOP("int g(void); int f(void) { return g(); } int g(void) { return f(); }"), "recursion"},
    {"int f(void);\nkernel void k(void) { f(); }", "'f' is never defined"},
    {"int f(int);\nint f(float x) { return 0; }", "declared with other parameters"},
    {BODY("int (*q)(int);"), "a function pointer" OUTSIDE},
    {TOP("void f(int n, ...);"), "a variadic function" OUTSIDE},
    {TOP("struct s { int a : 3; };"), "a bit-field" OUTSIDE},
    {TOP("struct __attribute__((packed)) s { int a; };"), "the attribute 'packed'" OUTSIDE},
    {TOP("__attribute__((overloadable)) void f(int a) {}"), "the attribute 'overloadable'"},
    {BODY("n = ({ 1; });"), "a statement inside an expression" OUTSIDE},
    {BODY("struct { int a, b; } s = {.b = 1, .a = 2};"), "designator that is out of order"},
    {BODY("int a[2] = {1, 2, 3};"), "too many values"},
    {BODY("v = (float4)(1, 2, 3);"), "float4 needs 4 values, not 3"},
    {BODY("float4 w = {1};"), "float4 needs 4 values, not 1"},
    {BODY("float4 w[1] = {1, 2, 3, 4};"), "lanes without braces" OUTSIDE},
    {BODY("int4 i = (int4)v;"), "cannot convert float4 to int4; use convert_ or as_"},
    {BODY("int4 i = (int4)(v);"), "int4 cannot be made from float4"},
    {BODY("v = v * 2.0;"), "'*' cannot take double with float4"},
    {BODY("v = v + v.xy;"), "'+' cannot take float2 with float4"},
    {BODY("v %= v;"), "'%' cannot take float4"},
    {BODY("f += v;"), "'+=' cannot take float and float4"},
    {BODY("if (v > 0) return;"), "a condition cannot be int4; use any() or all()"},
    {BODY("f = v.xy.z;"), "float2 has no lanes 'z'"},
    {BODY("v.xx = 1;"), "needs something that can be assigned to"},
    {BODY("(v + v).x = 1;"), "needs something that can be assigned to"},
    {BODY("n ? n : n = 1;"), "needs something that can be assigned to"},
    {BODY("float *q = &v.x;"), "this has no address"},
    {BODY("n = min(n, 1u);"), "no version of 'min' takes (int, uint)"},
    {BODY("f = sqrt(n);"), "no version of 'sqrt' takes (int)"},
    {BODY("n = abs(f);"), "no version of 'abs' takes (float)"},
    {BODY("atomic_add((global float *)p, f);"), "no version of 'atomic_add'"},
    {BODY("f = frexp(f, &f);"), "this must point at int"},
    {BODY("f = fma(f, f);"), "'fma' takes 3 arguments, not 2"},
    {BODY("f = convert_float_rtz(n);"), "does not round to nearest" OUTSIDE},
    {BODY("f = as_float(1.0);"), "another size"},
    {BODY("printf(\"%v4f\", v);"), "printing a vector or a struct" OUTSIDE},
    {BODY("n = 1\nn = 2;"), "expected ';' after '1'"},
    {BODY("n = 08;"), "'08' is not a number"},
    {BODY("n = 'ab';"), "holds one character"},
    {BODY("n = \"a;"), "stray or unmatched character"},
    {BODY("n = 1 \xc3\x97 2;"), "stray or unmatched character"},
    {"#define BAD(x) x + missing\nint f(void) { return BAD(1); }", "'missing' is not declared"},
    {"\xef\xbb\xbf// \r\nint f(void) { return missing; }\r\n", "'missing' is not declared"},
    {"int f(void) { \\\nreturn missing; }", "'missing' is not declared"},
    {TOP("/* open"), "this comment never ends"},
    {TOP("#error it's wrong"), "#error it's wrong"},
    {TOP("#include \"no such.h\""), "cannot find the included file 'no such.h'"},
    {TOP("#if 1"), "has no #endif"},
    {TOP("#else"), "#else without #if"},
    {TOP("#if 1 / 0\n#endif"), "must be an integer constant"},
    {TOP("#if 1 +\n#endif"), "expected an expression"},
    {TOP("#import x"), "unknown directive #import"},
    {TOP("#define F(a, a) a"), "malformed"},
    {"#define F(a, b) a\nF(1)", "takes 2 arguments, not 1"},
    {"#define F(a) a\nF(1", "do not end"},
    {"#define F(a) a##+\nF(x)", "do not paste into one token"},
};

static struct error *try_source(const char *text, const char *option, enum target target,
                                struct translation *translation) {
  struct source source = {SOURCE_OPENCL_C, "my.cl", text, strlen(text), &option, option != NULL};
  return translate(&source, target, translation);
}

static void expect_fault(const char *text, const char *option, const char *place,
                         const char *message) {
  for (enum target target = TARGET_CUDA; target <= TARGET_HOST; target++) {
    struct translation translation;
    struct error *error = try_source(text, option, target, &translation);
    ck_assert_msg(error, "accepted: %.200s", text);
    ck_assert_int_eq(error->status, OACC_ERROR_BUILD);
    ck_assert_msg(!strncmp(error->message, place, strlen(place)) && strstr(error->message, message),
                  "%.200s\ngave: %s", text, error->message);
    error_free(error);
  }
}

START_TEST(faults_name_their_line) {
  expect_fault(faults[_i].source, NULL, "my.cl:2: error: ", faults[_i].message);
}
END_TEST

START_TEST(bad_options_are_named) {
  expect_fault("", "-O9", "", "unknown build option '-O9'");
  expect_fault("", "-I", "", "-I needs a value");
  expect_fault("", "-D1=2", "<option -D1=2>", "a macro needs a name");
}
END_TEST

START_TEST(deep_nesting_is_an_error) {
  static const char *const rows[][2] = {{"int f(void) { return ", "("},
                                        {"int f(void) { return ", "- "},
                                        {"void f(void) ", "{"},
                                        {"int f(int a) { ", "a = "},
                                        {"int f(int a) { ", "a ? a : "},
                                        {"constant int a", "[1]"},
                                        {"constant int ", "*"},
                                        {"", "struct { "},
                                        {"#if ", "!"},
                                        {"void f(", "int g("},
                                        {"int f(void) { ", "if (1) "},
                                        {"enum { A = ", "sizeof(enum { B = "}};
  for (int row = 0; row < COUNT(rows); row++) {
    struct text text = {0};
    text_add_string(&text, rows[row][0]);
    for (int i = 0; i < 5000; i++) text_add_string(&text, rows[row][1]);
    expect_fault(text_string(&text), NULL, "my.cl:1: error: ", "nested too deeply");
    text_free(&text);
  }
}
END_TEST

START_TEST(kernels_are_described) {
  struct translation translation;
  ck_assert_ptr_null(
      try_source("typedef struct { char a; double3 b; } s;\n"
                 "size_t lane(void);\n"
                 "size_t unused(void) { return get_group_id(0); }\n"
                 "kernel void plain(global int *a, short b, s c, constant float d[]) { *a = "
                 "get_global_size(0); }\n"
                 "kernel void indirect(global int *a) { *a = lane(); }\n"
                 "kernel void scratch(local int *a) {}\n"
                 "kernel __attribute__((reqd_work_group_size(N, 2, 1))) void fixed(void) {}\n"
                 "kernel void waits(void) { local float t[N][3]; barrier(CLK_LOCAL_MEM_FENCE); }\n"
                 "size_t lane(void) { return get_local_id(0); }\n",
                 "-DN=8", (enum target)_i, &translation));
  const struct translated_kernel *k = (const void *)translation.kernels.bytes;
  ck_assert_uint_eq(translation.kernels.size, 5 * sizeof *k);
  ck_assert_str_eq(k[0].name, "plain");
  const struct parameter wanted[] = {
      {PARAMETER_POINTER, 8}, {PARAMETER_VALUE, 2}, {PARAMETER_VALUE, 64}, {PARAMETER_POINTER, 8}};
  ck_assert_uint_eq(k[0].parameter_count, 4);
  ck_assert_mem_eq(k[0].parameters, wanted, sizeof wanted);
  ck_assert_int_eq(k[2].parameters[0].kind, PARAMETER_LOCAL);
  ck_assert(k[3].required_group[0] == 8 && k[3].required_group[1] == 2);
  ck_assert_uint_eq(k[4].local_memory, 96);
  for (int i = 0; i < 5; i++) {
    ck_assert_int_eq(k[i].allows_ragged_groups, i == 0);
    ck_assert_int_eq(k[i].has_barriers, i == 4);
  }
  translation_free(&translation);
}
END_TEST

START_TEST(only_used_functions_are_printed) {
  struct translation translation;
  ck_assert_ptr_null(try_source(BODY("*p = clamp(n, 0, 1);"), NULL, (enum target)_i, &translation));
  ck_assert_ptr_nonnull(strstr(translation.code.bytes, "__oacc_min_int"));
  ck_assert_ptr_null(strstr(translation.code.bytes, "__oacc_min_long"));
  ck_assert_ptr_null(strstr(translation.code.bytes, "float2"));
  translation_free(&translation);
}
END_TEST

Suite *test_suite(void) {
  Suite *suite = suite_create("language_translate");
  TCase *tests = tcase_create("translate");
  tcase_add_loop_test(tests, faults_name_their_line, 0, COUNT(faults));
  tcase_add_test(tests, bad_options_are_named);
  tcase_add_test(tests, deep_nesting_is_an_error);
  tcase_add_loop_test(tests, kernels_are_described, TARGET_CUDA, TARGET_HOST + 1);
  tcase_add_loop_test(tests, only_used_functions_are_printed, TARGET_CUDA, TARGET_HOST + 1);
  suite_add_tcase(suite, tests);
  return suite;
}
