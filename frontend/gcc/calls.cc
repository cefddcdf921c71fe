/* Calls of the program's own functions, and of the host's. */
#include "gcc/expand/routines.h"
#include "gcc/reader.h"

namespace oacc {

namespace {

/* Some of GCC's built-in functions are only ever expanded in line. */
bool is_in_library(tree builtin) {
  std::string symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(builtin));
  for (const char *prefix : {"__builtin_", "__sync_", "__atomic_"})
    if (symbol.rfind(prefix, 0) == 0) return false;
  return true;
}

/* Whether the argument is the address of a whole scalar, which is there, and the callee wants no
 * more. */
bool is_scalar_by_reference(tree callee, unsigned index, tree given) {
  tree wanted = TYPE_ARG_TYPES(TREE_TYPE(callee));
  for (unsigned i = 0; wanted && i < index; i++) wanted = TREE_CHAIN(wanted);
  if (!wanted || !POINTER_TYPE_P(TREE_VALUE(wanted))) return false;
  Type type = scalar_type(TREE_TYPE(TREE_VALUE(wanted)));
  bool is_whole = TREE_CODE(given) == ADDR_EXPR ? DECL_P(TREE_OPERAND(given, 0))
                                                : TREE_CODE(given) == PARM_DECL &&
                                                      TREE_CODE(TREE_TYPE(given)) == REFERENCE_TYPE;
  return is_whole && (is_integer(type) || is_real(type)) &&
         scalar_type(TREE_TYPE(TREE_TYPE(given))) == type;
}

} // namespace

/* gfortran says so in the function's type: two characters for its result, and two for each
 * argument. */
bool is_intent_in(tree function, unsigned index) {
  tree attribute = lookup_attribute("fn spec", TYPE_ATTRIBUTES(TREE_TYPE(function)));
  if (!is_fortran() || !attribute) return false;
  std::string letters = TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(attribute)));
  size_t place = 2 + 2 * size_t(index);
  return place < letters.size() && TOLOWER(letters[place]) == 'r';
}

void Reader::set_result(gcall *stmt, Value result) {
  if (gimple_call_lhs(stmt)) write(gimple_call_lhs(stmt), result);
}

/* The result is a pair: the wrapped value, and whether that is not the exact one. */
bool Reader::read_checked_arithmetic(gcall *stmt, Op op) {
  tree pair = gimple_call_lhs(stmt);
  if (!pair) return true;
  tree wanted = TREE_TYPE(TREE_TYPE(pair));
  Type type = scalar_type(wanted), bits = integer_type(type_size(type), false);
  for (unsigned i : {0, 1}) {
    tree given = gimple_call_arg(stmt, i);
    if (TREE_CODE(given) == INTEGER_CST ? !int_fits_type_p(given, wanted)
                                        : scalar_type(TREE_TYPE(given)) != type)
      return false;
  }
  Value a = convert(type, argument(stmt, 0)), b = convert(type, argument(stmt, 1)),
        none = zero(type);
  Value result = settled(convert(type, binary(op, convert(bits, a), b))), overflows;
  if (op == Op::Multiply) {
    /* The least number is the only other one whose negation is itself. */
    Value negates = is_signed(type) ? binary(Op::Equal, a, integer(type, -1)) : zero(Type::I32);
    overflows = choose(negates, binary(Op::And, is_true(b), binary(Op::Equal, result, b)),
                       choose(is_true(a), binary(Op::NotEqual, binary(Op::Divide, result, a), b),
                              zero(Type::I32)));
  } else {
    Value goes_back = binary(op == Op::Add ? Op::Less : Op::Greater, result, a);
    overflows = binary(Op::NotEqual, goes_back,
                       is_signed(type) ? binary(Op::Less, b, none) : zero(Type::I32));
  }
  emit(store(address(pair), result));
  emit(store(offset(address(pair), wide(type_size(type))), convert(type, overflows)));
  return true;
}

void Reader::read_internal_call(gcall *stmt) {
  internal_fn function = gimple_call_internal_fn(stmt);
  std::string name = internal_fn_name(function);
  if (function == IFN_BUILTIN_EXPECT || function == IFN_ANNOTATE || function == IFN_LAUNDER)
    return set_result(stmt, argument(stmt, 0));
  static const std::map<internal_fn, Op> checked = {{IFN_ADD_OVERFLOW, Op::Add},
                                                    {IFN_SUB_OVERFLOW, Op::Subtract},
                                                    {IFN_MUL_OVERFLOW, Op::Multiply}};
  if (checked.count(function) && read_checked_arithmetic(stmt, checked.at(function))) return;
  for (const char *prefix :
       {"UBSAN_", "ASAN_", "HWASAN_", "TSAN_", "FALLTHROUGH", "DEFERRED_INIT", "ASSUME"})
    if (name.rfind(prefix, 0) == 0) return;
  limit(AllDevices, "GCC's internal function " + name);
}

void Reader::call_routine(gcall *stmt, tree callee) {
  if (callee) symbols.wanted_functions.push_back(keep(callee));
  tree target = gimple_call_lhs(stmt);
  tree type = callee ? TREE_TYPE(TREE_TYPE(callee)) : gimple_call_return_type(stmt);
  Type result = scalar_type(type);
  std::vector<Value> arguments;
  std::set<size_t> only_reads;
  /* The scalar itself can then stay in a register. */
  auto copy_of_scalar = [&](Value from, tree its_type) {
    Value to = new_bytes("", its_type, false);
    to->var->read_only = true;
    copy(to, from, its_type);
    return to;
  };
  bool in_place = target && gimple_call_return_slot_opt_p(stmt);
  if (!callee) arguments = {value(gimple_call_fn(stmt)), integer(Type::I32, here.line)};
  if (result == Type::Bytes)
    arguments.push_back(in_place ? address(target) : new_bytes("", type, false));
  Value result_place = result == Type::Bytes ? arguments.back() : nullptr;
  if (callee && DECL_STATIC_CHAIN(callee))
    arguments.push_back(gimple_call_chain(stmt) ? value(gimple_call_chain(stmt))
                                                : zero(Type::Pointer));
  for (unsigned i = 0; i < gimple_call_num_args(stmt); i++) {
    tree given = gimple_call_arg(stmt, i);
    bool is_read = callee && is_intent_in(callee, i);
    if (is_read) only_reads.insert(arguments.size());
    if (TREE_CODE(given) == CONSTRUCTOR) /* of an empty class */
      arguments.push_back(new_bytes("", TREE_TYPE(given), false));
    else if (is_read && is_scalar_by_reference(callee, i, given))
      arguments.push_back(copy_of_scalar(value(given), TREE_TYPE(TREE_TYPE(given))));
    else
      arguments.push_back(scalar_type(TREE_TYPE(given)) == Type::Bytes ? address(given)
                                                                       : value(given));
  }
  Var *returned =
      target && result != Type::Bytes && result != Type::Void ? new_temporary(result) : nullptr;
  Stmt made = call(Stmt::Routine, returned,
                   callee ? symbols.function_name(callee) : dispatcher_for(stmt), arguments);
  made.only_reads = only_reads;
  made.levels = callee ? expand::routine_levels(callee) : 0;
  if (!current_region && (made.levels & ~own_levels))
    limit(AllDevices,
          "'" + source_name(callee) + "', which needs more parallelism than this routine has");
  emit(made);
  if (returned) write(target, value_of(returned));
  if (target && result == Type::Bytes && !in_place) copy(address(target), result_place, type);
}

void Reader::call_host(gcall *stmt, Value function) {
  Type result = scalar_type(gimple_call_return_type(stmt));
  std::vector<Value> arguments = {function};
  bool is_simple = result != Type::Bytes && result != Type::C80 &&
                   (is_fortran() || !stdarg_p(gimple_call_fntype(stmt)));
  for (unsigned i = 0; i < gimple_call_num_args(stmt); i++) {
    is_simple &= scalar_type(TREE_TYPE(gimple_call_arg(stmt, i))) != Type::Bytes;
    if (is_simple) arguments.push_back(argument(stmt, i));
  }
  if (!is_simple)
    return limit(AllDevices, "a host function with a struct or a variable argument list");
  Var *returned = result == Type::Void ? nullptr : new_temporary(result);
  emit(call(Stmt::Library, returned, "", arguments));
  if (returned) set_result(stmt, value_of(returned));
}

void Reader::read_call(gcall *stmt) {
  if (gimple_call_internal_p(stmt)) return read_internal_call(stmt);
  tree callee = gimple_call_fndecl(stmt);
  if (!callee) return call_routine(stmt, NULL_TREE);
  callee = expand::bound_function(callee);
  cgraph_node *node = cgraph_node::get(callee);
  if (node && node->alias && !node->analyzed && node->alias_target && DECL_P(node->alias_target))
    node = cgraph_node::get(node->alias_target);
  if (node) node = node->ultimate_alias_target();
  bool has_body = node && node->definition && !node->alias;
  std::string name = source_name(callee);
  if (name.rfind("__builtin_", 0) == 0) name.erase(0, strlen("__builtin_"));
  bool is_standard = fndecl_built_in_p(callee, BUILT_IN_NORMAL);
  if (!is_standard) name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(callee));
  if ((is_standard || !has_body) && read_builtin(stmt, name.substr(name[0] == '*'))) return;
  if (has_body) return call_routine(stmt, node->decl);
  if (expand::is_routine(callee) && !is_standard) return call_routine(stmt, callee);
  if (gimple_call_noreturn_p(stmt))
    return emit(stop("liboacc: error: device code called " + source_name(callee) + " at " +
                         here.file + ":" + std::to_string(here.line),
                     nullptr));
  if (fndecl_built_in_p(callee) && !is_in_library(callee))
    return limit(AllDevices, "the built-in function '" + source_name(callee) + "'");
  bool is_transfer =
      name.rfind("_gfortran_st_", 0) == 0 || name.rfind("_gfortran_transfer_", 0) == 0;
  bool is_library = is_standard || name.rfind("_gfortran_", 0) == 0;
  limit(Gpus, is_transfer  ? "Fortran input, or output to a string or with a status"
              : is_library ? "the library function '" + name + "', which has no device code"
                           : "'" + source_name(callee) + "', which has no routine directive");
  call_host(stmt, address_of(symbols.global(callee)));
}

} // namespace oacc
