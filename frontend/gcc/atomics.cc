/* `atomic`: one instruction where devices have it, else a loop around compare-and-swap. */
#include "gcc/reader.h"

namespace oacc {
namespace {

Stmt atomic_call(Var *old, const char *operation, std::vector<Value> arguments) {
  return call(Stmt::Atomic, old,
              std::string("oacc_atomic_") + operation + "_" + type_name(old->type),
              std::move(arguments));
}

const char *instruction(tree_code code, Type type) {
  if (type_size(type) != 4 && type_size(type) != 8) return nullptr;
  if (code == PLUS_EXPR || code == MINUS_EXPR)
    return is_integer(type) || is_real(type) ? "add" : nullptr;
  if (!is_integer(type)) return nullptr;
  return code == BIT_AND_EXPR   ? "and"
         : code == BIT_IOR_EXPR ? "or"
         : code == BIT_XOR_EXPR ? "xor"
                                : nullptr;
}

} // namespace

void Reader::read_atomic(gimple_stmt_iterator *at) {
  auto *first = as_a<gomp_atomic_load *>(gsi_stmt(*at));
  tree old = gimple_omp_atomic_load_lhs(first);
  Value target = settled(value(gimple_omp_atomic_load_rhs(first)));
  std::vector<gimple *> update;
  for (gsi_next(at); gimple_code(gsi_stmt(*at)) != GIMPLE_OMP_ATOMIC_STORE; gsi_next(at))
    if (!is_gimple_debug(gsi_stmt(*at))) update.push_back(gsi_stmt(*at));
  tree stored = gimple_omp_atomic_store_val(as_a<gomp_atomic_store *>(gsi_stmt(*at)));
  Type type = scalar_type(TREE_TYPE(old));
  if (type == Type::Bytes)
    return limit(AllDevices, "an atomic operation on a type that devices lack");
  auto run_update = [&] {
    for (gimple *stmt : update) read_statement(stmt);
  };

  if (type_size(type) > 8) {
    limit(Gpus, "an atomic operation on more than 8 bytes");
    emit(call(Stmt::Atomic, nullptr, "oacc_lock", {target}));
    write(old, load(type, target));
    run_update();
    emit(store(target, convert(type, value(stored))));
    return emit(call(Stmt::Atomic, nullptr, "oacc_unlock", {target}));
  }

  Type bits = integer_type(type_size(type), false);
  gassign *only = update.size() == 1 ? dyn_cast<gassign *>(update[0]) : nullptr;
  tree_code code =
      only && gimple_assign_lhs(only) == stored ? gimple_assign_rhs_code(only) : ERROR_MARK;
  if (const char *name = instruction(code, type)) {
    tree left = gimple_assign_rhs1(only), right = gimple_assign_rhs2(only);
    if (right == old && code != MINUS_EXPR) std::swap(left, right);
    if (left == old && right != old) {
      Var *seen = new_temporary(is_real(type) ? type : bits);
      Value operand = convert(seen->type, value(right));
      emit(atomic_call(seen, name,
                       {target, code == MINUS_EXPR ? unary(Op::Negate, operand) : operand}));
      write(old, value_of(seen));
      return run_update();
    }
  }

  Var *expected = new_register("expected", bits), *seen = new_temporary(bits);
  emit(atomic_call(expected, "load", {target}));
  int again = new_label();
  emit(label(again));
  Value before = settled(value_of(expected));
  write(old, reinterpret(type, before));
  run_update();
  if (stored == old) return;
  emit(atomic_call(seen, "swap_if",
                   {target, before, reinterpret(bits, convert(type, value(stored)))}));
  emit(assign(expected, value_of(seen)));
  emit(jump(again, binary(Op::NotEqual, value_of(seen), before)));
}

/* What `atomic` has become in a function with no `routine` directive, if it was that simple. */
bool Reader::read_atomic_builtin(gcall *stmt, const std::string &name) {
  for (const char *operation : {"add", "and", "or", "xor"})
    for (Type bits : {Type::U32, Type::U64}) {
      if (name !=
          std::string("__atomic_fetch_") + operation + "_" + std::to_string(type_size(bits)))
        continue;
      Var *seen = new_temporary(bits);
      emit(atomic_call(seen, operation, {argument(stmt, 0), convert(bits, argument(stmt, 1))}));
      set_result(stmt, value_of(seen));
      return true;
    }
  return false;
}

} // namespace oacc
