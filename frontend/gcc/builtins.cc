/* The functions of the C and Fortran libraries that device code has. */
#include "gcc/libraries.h"

#include "gcc/fortran/library.h"

namespace oacc {
namespace {

/* Each for double, and with f or l after it.  The prelude has the second list as oacc_NAME. */
const char real_functions[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
    "expm1 fabs fdim floor fma fmod hypot ilogb ldexp lgamma log log10 log1p log2 logb "
    "nearbyint nextafter pow remainder rint round scalbn sin sinh sqrt tan tanh tgamma trunc";
const char prelude_functions[] = "powi cabs carg cexp cexpi clog cpow csqrt csin ccos ctan csinh "
                                 "ccosh ctanh signbit";
/* Those that round and then convert to an integer. */
const std::map<std::string, const char *> integer_roundings = {
    {"lround", "round"}, {"llround", "round"}, {"iround", "round"}, {"lrint", "rint"},
    {"llrint", "rint"},  {"irint", "rint"},    {"lfloor", "floor"}, {"llfloor", "floor"},
    {"ifloor", "floor"}, {"lceil", "ceil"},    {"llceil", "ceil"},  {"iceil", "ceil"}};

std::optional<std::string> string_at(tree pointer) {
  std::optional<std::string> bytes = fortran::bytes_at(pointer);
  return bytes ? bytes->substr(0, bytes->find('\0')) : bytes;
}

Value string_literal(const std::string &text) {
  std::string spelling = "\"";
  for (char c : text) {
    char escaped[8];
    snprintf(escaped, sizeof escaped, "\\%03o", uint8_t(c));
    spelling += c == '\n' ? "\\n" : ISPRINT(c) && !strchr("\"\\?", c) ? std::string(1, c) : escaped;
  }
  return literal(Type::Pointer, spelling + "\"");
}

/* OpenCL knows only l among the lengths that mean 64 bits. */
std::string portable_format(const std::string &format) {
  std::string result;
  bool in_conversion = false;
  for (char c : format) {
    if (in_conversion && strchr("lzjt", c)) {
      if (result.back() != 'l') result += 'l';
      continue;
    }
    if (in_conversion && strchr("aAeEfFgG", c) && result.back() == 'l') result.pop_back();
    result += c;
    in_conversion = in_conversion ? !strchr("%aAcdeEfFgGinopsuxX", c) : c == '%';
  }
  return result;
}

Value bit_function(const std::string &name, Value operand) {
  Value bits = convert(Type::U64, convert(integer_type(type_size(operand->type), false), operand));
  Value unused = integer(Type::I32, 64 - 8 * type_size(operand->type));
  if (name == "clz") return binary(Op::Subtract, apply(Type::I32, "oacc_clz", {bits}), unused);
  if (name == "bswap")
    return binary(Op::ShiftRight, apply(Type::U64, "oacc_bswap", {bits}), unused);
  return apply(Type::I32, "oacc_" + name, {bits});
}

} // namespace

bool is_among(const std::string &name, const char *words) {
  return (" " + std::string(words) + " ").find(" " + name + " ") != std::string::npos;
}

bool Reader::read_math(gcall *stmt, const std::string &name) {
  Type result = scalar_type(gimple_call_return_type(stmt));
  if (gimple_call_num_args(stmt) == 0) return false;
  Type type = scalar_type(TREE_TYPE(gimple_call_arg(stmt, 0)));
  if (type == Type::Bytes || type == Type::F128) return false;
  auto arguments = [&] {
    std::vector<Value> values;
    for (unsigned i = 0; i < gimple_call_num_args(stmt); i++) values.push_back(argument(stmt, i));
    return values;
  };
  std::string suffix = real_suffix(type), stem = name;
  if (!suffix.empty() && name.back() == suffix[0]) stem.pop_back();
  Value computed = nullptr;
  if (name.rfind("_gfortran_pow_", 0) == 0 && is_integer(argument(stmt, 1)->type)) {
    Value base = is_integer(type) ? convert(Type::I64, argument(stmt, 0)) : argument(stmt, 0);
    computed = apply(base->type, std::string("oacc_power_") + type_name(base->type),
                     {base, convert(Type::I64, argument(stmt, 1))});
  } else if (is_among(name, "jn jnf jnl yn ynf ynl")) {
    limit(OpenCL, "a Bessel function");
    computed = apply(result, name, arguments());
  } else if (is_integer(type)) {
    stem = name.substr(0, name.find_last_not_of("l123468") + 1);
    if (type_size(type) > 8 || !is_among(stem, "clz ctz popcount parity ffs bswap")) return false;
    computed = bit_function(stem, convert(stem == "bswap" ? result : type, argument(stmt, 0)));
  } else if (is_among(stem, "fmax fmin")) {
    computed = apply(result, stem == "fmax" ? Intrinsic::Fmax : Intrinsic::Fmin, arguments());
  } else if (is_among(stem, real_functions)) {
    computed = apply(result, stem + suffix, arguments());
  } else if (is_among(stem, "j0 j1 y0 y1")) {
    limit(OpenCL, "a Bessel function");
    computed = apply(result, stem + suffix, arguments());
  } else if (is_among(stem, prelude_functions)) {
    computed = apply(result, "oacc_" + stem + "_" + type_name(part_type(type)), arguments());
  } else if (is_among(stem, "casin cacos catan casinh cacosh catanh")) {
    computed = complex_inverse(stem, settled(argument(stmt, 0)));
  } else if (integer_roundings.count(stem)) {
    computed = apply(type, integer_roundings.at(stem) + suffix, arguments());
  } else if (is_among(stem, "isnan isinf isinf_sign isfinite finite")) {
    Value x = argument(stmt, 0), size = apply(type, "fabs" + suffix, {x});
    Value infinity = convert(type, literal(Type::F32, "OACC_INFINITY"));
    computed = stem == "isnan"        ? binary(Op::NotEqual, x, x)
               : stem == "isinf"      ? binary(Op::Equal, size, infinity)
               : stem != "isinf_sign" ? binary(Op::Less, size, infinity)
                                      : binary(Op::Subtract, binary(Op::Equal, x, infinity),
                                               binary(Op::Equal, x, unary(Op::Negate, infinity)));
  } else if (name == "issignaling" && (type == Type::F32 || type == Type::F64)) {
    Value x = argument(stmt, 0), bits = reinterpret(integer_type(type_size(type), false), x);
    Value quiet = integer(bits->type, int64_t(1) << (type == Type::F32 ? 22 : 51));
    computed = and_then(binary(Op::NotEqual, x, x), is_false(binary(Op::And, bits, quiet)));
  } else if (stem == "sincos") {
    emit(store(argument(stmt, 1), apply(type, "sin" + suffix, {argument(stmt, 0)})));
    emit(store(argument(stmt, 2), apply(type, "cos" + suffix, {argument(stmt, 0)})));
    return true;
  } else if (stem == "modf") {
    computed =
        settled(apply(type, std::string("oacc_fraction_") + type_name(type), {argument(stmt, 0)}));
    emit(store(argument(stmt, 1), apply(type, "trunc" + suffix, {argument(stmt, 0)})));
  } else if (stem == "frexp") {
    Value exponent = settled(
        apply(Type::I32, std::string("oacc_exponent_") + type_name(type), {argument(stmt, 0)}));
    computed =
        settled(apply(type, "ldexp" + suffix, {argument(stmt, 0), unary(Op::Negate, exponent)}));
    emit(store(argument(stmt, 1), exponent));
  }
  if (computed) set_result(stmt, computed);
  return computed != nullptr;
}

/* The result is a struct of the quotient and then the remainder. */
bool Reader::read_division(gcall *stmt, const std::string &name) {
  if (!is_among(name, "div ldiv lldiv imaxdiv") || gimple_call_num_args(stmt) != 2 ||
      TREE_CODE(gimple_call_return_type(stmt)) != RECORD_TYPE ||
      !INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_arg(stmt, 0))))
    return false;
  if (!gimple_call_lhs(stmt)) return true;
  Value a = settled(argument(stmt, 0)), b = settled(argument(stmt, 1));
  Value pair = settled(address(gimple_call_lhs(stmt)));
  emit(store(pair, binary(Op::Divide, a, b)));
  emit(store(offset(pair, wide(type_size(a->type))), binary(Op::Remainder, a, b)));
  return true;
}

bool Reader::read_output(gcall *stmt, const std::string &name) {
  if (!is_among(name, "printf __printf_chk puts putchar")) return false;
  unsigned next = name == "__printf_chk";
  std::optional<std::string> format = name == "puts" ? "%s\n"
                                      : name == "putchar"
                                          ? "%c"
                                          : string_at(gimple_call_arg(stmt, next++));
  if (!format) limit(OpenCL, "a format that is not a string literal");
  std::vector<Value> arguments = {format ? string_literal(portable_format(*format))
                                         : argument(stmt, next - 1)};
  for (; next < gimple_call_num_args(stmt); next++) {
    std::optional<std::string> text = string_at(gimple_call_arg(stmt, next));
    arguments.push_back(text ? string_literal(*text) : argument(stmt, next));
    if (!text && arguments.back()->type == Type::Pointer && format &&
        format->find("%p") == std::string::npos)
      limit(OpenCL, "%s with a string that is not a literal");
  }
  Var *result = gimple_call_lhs(stmt) ? new_temporary(Type::I32) : nullptr;
  emit(call(Intrinsic::Printf, result, arguments));
  if (result) set_result(stmt, value_of(result));
  return true;
}

/* libgfortran's arguments, from FORMAT on, are those of printf with plain conversions. */
void Reader::read_runtime_error(gcall *stmt, unsigned format) {
  std::string given = string_at(gimple_call_arg(stmt, format)).value_or("");
  Stmt made =
      stop(std::string(here.file) + ":" + std::to_string(here.line) + ": Fortran runtime error: ",
           wide(2));
  for (size_t i = 0, next = format + 1; i < given.size(); i++) {
    size_t end = given[i] == '%' ? given.find_first_not_of('l', i + 1) : std::string::npos;
    if (end == std::string::npos || given[end] == '%' || next == gimple_call_num_args(stmt)) {
      made.text += given[i];
    } else if (tree filling = gimple_call_arg(stmt, next++); given[end] == 's') {
      made.text += string_at(filling).value_or("?");
    } else {
      made.text += char(STOP_BLANK);
      if (made.values.size() <= MOST_STOP_NOTES)
        made.values.push_back(convert(Type::I64, value(filling)));
    }
    if (end != std::string::npos) i = end;
  }
  emit(made);
}

/* The runtime puts the status in place of a # that ends the first line. */
bool Reader::read_stop(gcall *stmt, const std::string &name) {
  std::string where = std::string(here.file) + ":" + std::to_string(here.line);
  auto text = [&](unsigned index) { return string_at(gimple_call_arg(stmt, index)).value_or(""); };
  if (name == "__cxa_allocate_exception") {
    emit(stop("liboacc: error: device code threw an exception at " + where, nullptr));
    set_result(stmt, zero(Type::Pointer));
  } else if (is_among(name, "abort trap _gfortran_abort")) {
    emit(stop("liboacc: error: device code aborted at " + where, nullptr));
  } else if (name == "__assert_fail") {
    emit(stop(where + ": Assertion `" + text(0) + "' failed.", nullptr));
  } else if (is_among(name, "exit _exit _Exit")) {
    emit(stop("", argument(stmt, 0)));
  } else if (is_among(name, "_gfortran_stop_numeric _gfortran_error_stop_numeric")) {
    emit(stop(name == "_gfortran_stop_numeric" ? "STOP #" : "ERROR STOP #\nError termination.",
              argument(stmt, 0)));
  } else if (name == "_gfortran_stop_string") {
    emit(stop(text(0).empty() ? "" : "STOP " + text(0), wide(0)));
  } else if (name == "_gfortran_error_stop_string") {
    emit(stop("ERROR STOP " + text(0) + "\nError termination.", wide(1)));
  } else if (is_among(name,
                      "_gfortran_runtime_error _gfortran_runtime_error_at _gfortran_os_error_at")) {
    read_runtime_error(stmt, name != "_gfortran_runtime_error");
  } else {
    return false;
  }
  return true;
}

bool Reader::read_builtin(gcall *stmt, const std::string &name) {
  if (is_among(name, "expect expect_with_probability assume_aligned")) {
    set_result(stmt, argument(stmt, 0));
  } else if (is_among(name, "constant_p is_constant_evaluated")) {
    set_result(stmt, wide(0));
  } else if (is_among(name, "object_size dynamic_object_size")) {
    set_result(stmt, wide(-1));
  } else if (is_among(name, "acc_on_device acc_on_device_h_")) {
    Value type =
        name == "acc_on_device" ? argument(stmt, 0) : settled(load(Type::I32, argument(stmt, 0)));
    set_result(stmt, apply(Type::I32, Intrinsic::OnDevice, {convert(Type::I32, type)}));
  } else if (is_among(name, "goacc_parlevel_id goacc_parlevel_size")) {
    Intrinsic asked = name == "goacc_parlevel_id" ? Intrinsic::LevelPosition : Intrinsic::LevelSize;
    set_result(stmt, apply(Type::I32, asked, {argument(stmt, 0)}));
  } else if (fortran::starts_with(name, "_ZSt18_Rb_tree_")) { /* increment and decrement */
    Var *node = new_register("node", Type::Pointer);
    emit(assign(node, argument(stmt, 0)));
    for (const Stmt &step : step_through_tree(node, name.find("increment") != std::string::npos))
      emit(step);
    set_result(stmt, value_of(node));
  } else if (name == "return_address") { /* for the calls of -finstrument-functions */
    set_result(stmt, zero(Type::Pointer));
  } else if (!is_among(name,
                       "unreachable prefetch __cyg_profile_func_enter __cyg_profile_func_exit") &&
             name.rfind("__ubsan_handle_", 0) != 0) {
    return read_math(stmt, name) || read_memory_call(stmt, name) || read_output(stmt, name) ||
           read_fortran_call(stmt, name) || read_stop(stmt, name) ||
           read_atomic_builtin(stmt, name) || read_division(stmt, name);
  }
  return true;
}

} // namespace oacc
