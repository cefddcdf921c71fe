/* The search for an extreme and its place, and the loops that gfortran writes for maxloc, findloc,
   norm2, parity and forall.  Most become two reductions.  A register with no name is the
   compiler's. */
#include "passes/searches.h"
#include <algorithm>

namespace oacc {
namespace {

bool is_plain_if(const Stmt &stmt) { return stmt.kind == Stmt::If && stmt.otherwise.empty(); }
bool is_compilers(const Var *var) { return var && var->name.empty(); }

Value with_value(Value value, const Var *var, Value replacement) {
  return rewrite(value, [&](Value part) {
    return part->op == Op::Read && part->var == var ? replacement : part;
  });
}

/* What lies inside the loops and the one-armed conditions around it, with nothing beside them. */
Stmt &core_of(Stmt &stmt) {
  Body &body = stmt.loop ? stmt.loop->body : stmt.body;
  bool goes_on = (stmt.loop || is_plain_if(stmt)) && body.size() == 1 &&
                 (body[0].loop || body[0].kind == Stmt::If);
  return goes_on ? core_of(body[0]) : stmt;
}

/* A copy of the nest with indices of its own, in which REPLACEMENT stands for its core. */
Stmt with_core(const Stmt &nest, const Stmt &replacement) {
  Body copy = copy_body({nest});
  core_of(copy[0]) = replacement;
  VarMap<Var *> indices;
  each_loop(copy, [&](Loop &loop) {
    for (const Dimension &dimension : loop.dimensions)
      indices[dimension.index] = copy_variable(*dimension.index);
  });
  rename(copy, [&](Var *var) { return indices.count(var) ? indices[var] : var; });
  return copy[0];
}

/* Whether only the core of NEST uses the registers of SET. */
bool is_steady_around(const Stmt &nest, const VarSet &set) {
  VarSet around = mentioned_in({with_core(nest, label(new_label()))});
  return std::none_of(set.begin(), set.end(), [&](Var *var) { return around.count(var); });
}

/* for i: if (x > best) { best = x;  place = i; } */
bool split_extreme_and_place(Stmt &stmt, Body &result) {
  const Loop &loop = *stmt.loop;
  const Stmt &test = core_of(stmt);
  if (loop.dimensions.size() != 1 || !is_integer(loop.dimensions[0].step, 1) ||
      !is_signed(loop.dimensions[0].index->type) || !is_plain_if(test) || test.body.size() < 2 ||
      any_statement(loop.body, [](const Stmt &inner) { return inner.loop != nullptr; }))
    return false;
  Value condition = test.values[0];
  if (condition->op < Op::Less || condition->op > Op::GreaterEqual) return false;
  VarSet set = assigned_in(test.body);
  bool is_left = !reads_any(condition->operands[1], set);
  Value best = condition->operands[!is_left], x = condition->operands[is_left];
  bool keeps_it = false;
  for (const Stmt &update : test.body) {
    if (update.kind != Stmt::Assign || reads_any(update.values[0], set)) return false;
    keeps_it |= value_of(update.var) == best && same(update.values[0], x);
  }
  if (!keeps_it || set.size() != test.body.size() || !is_steady_around(stmt, set)) return false;
  Op extreme = (condition->op <= Op::LessEqual) == is_left ? Op::Max : Op::Min;
  bool takes_first = condition->op == Op::Less || condition->op == Op::Greater;
  Var *index = loop.dimensions[0].index, *top = copy_variable(*best->var);
  Var *place = new_register("", Type::I64);
  top->temporary = false;
  Value none = wide(takes_first ? INT64_MAX : INT64_MIN);
  Stmt note =
      assign(place, binary(takes_first ? Op::Min : Op::Max, value_of(place), value_of(index)));
  Body updates = test.body;
  for (Stmt &update : updates)
    update.values[0] = with_value(update.values[0], index, convert(index->type, value_of(place)));
  Value is_found = binary(Op::NotEqual, value_of(place), none);
  Value is_better = binary(extreme == Op::Max ? Op::Greater : Op::Less, value_of(top), best);
  append(result,
         {assign(top, best), with_core(stmt, assign(top, replace_if(extreme, x, value_of(top)))),
          assign(place, none), with_core(stmt, when(binary(Op::Equal, x, value_of(top)), {note})),
          when(takes_first ? and_then(is_found, is_better) : is_found, updates)});
  return true;
}

/* if (x != 0) { size = fabs(x);  if (size > scale) { sum = ...;  scale = size; } else sum += ...; }
 */
bool split_norm(Stmt &stmt, Body &result) {
  const Stmt &test = core_of(stmt);
  if (!is_plain_if(test) || test.body.size() != 2 || test.body[0].kind != Stmt::Assign)
    return false;
  const Stmt &choice = test.body[1];
  Value size = test.body[0].values[0], named = value_of(test.body[0].var);
  if (choice.kind != Stmt::If || choice.body.size() != 2 || choice.otherwise.size() != 1)
    return false;
  Var *sum = choice.body[0].var, *scale = choice.body[1].var;
  if (!is_compilers(sum) || !is_compilers(scale) || !is_compilers(named->var) ||
      !is_real(sum->type) || choice.otherwise[0].var != sum || choice.body[1].values[0] != named ||
      choice.values[0] != binary(Op::Greater, named, value_of(scale)))
    return false;
  Value part =
      choose(binary(Op::Equal, size, value_of(scale)), /* even if both are infinite */
             convert(sum->type, integer(Type::I32, 1)), binary(Op::Divide, size, value_of(scale)));
  Stmt add = assign(sum, binary(Op::Add, value_of(sum), binary(Op::Multiply, part, part)));
  append(result, {with_core(stmt, assign(scale, replace_if(Op::Max, size, value_of(scale)))),
                  with_core(stmt, add)});
  return true;
}

/* odd = odd != x, of logical values. */
void find_parity(Stmt &stmt) {
  if (stmt.kind != Stmt::Assign || !is_compilers(stmt.var) || !is_integer(stmt.var->type) ||
      is_signed(stmt.var->type))
    return;
  Value given = stmt.values[0]->op == Op::Convert ? stmt.values[0]->operands[0] : stmt.values[0];
  if (given->op == Op::NotEqual && given->operands[0] == value_of(stmt.var) &&
      given->operands[1]->op != Op::Integer)
    stmt.values[0] = binary(Op::Xor, given->operands[0], given->operands[1]);
}

/* What `var = var + STEP` adds to one of the compiler's integers; else null. */
Value constant_step(const Stmt &stmt) {
  if (stmt.kind != Stmt::Assign || !is_compilers(stmt.var) || !is_integer(stmt.var->type))
    return nullptr;
  Value next = stmt.values[0];
  bool fits = next->op == Op::Add && next->operands[0] == value_of(stmt.var) &&
              is_uniform(next->operands[1]) && !has_load(next->operands[1]);
  return fits ? next->operands[1] : nullptr;
}

/* A forall counts its iterations down, and steps its own index beside that. */
void count_by_second_index(Stmt &stmt, Body &result) {
  Loop &loop = *stmt.loop;
  Value step = loop.body.empty() ? nullptr : constant_step(loop.body.back());
  if (!step || loop.dimensions.size() != 1) return result.push_back(stmt);
  Var *second = loop.body.back().var;
  Dimension first = loop.dimensions[0];
  if (count_assignments(loop.body)[second] != 1 || mentioned_in(loop.body).count(first.index) ||
      has_load(trip_count(first)) || reads_any(trip_count(first), assigned_in(loop.body)) ||
      any_statement(loop.body, [](const Stmt &inner) { return inner.kind == Stmt::Jump; }))
    return result.push_back(stmt);
  Var *number = new_register("iteration", Type::I64);
  Dimension counted{second, value_of(second), nullptr, convert(Type::I64, step), Op::Less};
  Var *own = new_register("index", second->type);
  own->never_wraps = is_signed(own->type);
  loop.body.pop_back();
  rename(loop.body, second, own);
  loop.body.insert(loop.body.begin(), assign(own, index_at(counted, value_of(number))));
  loop.dimensions = {{number, wide(0), trip_count(first), wide(1), Op::Less}};
  append(result, {stmt, assign(second, index_at(counted, trip_count(first)))});
}

/* repeat { if (i > n) break;  if (TEST) ...;  i += 1; } may start where TEST first holds.  A test
   for the first element that is no NaN mostly holds at once. */
void skip_ahead(const Stmt &search, Body &result) {
  const Body &body = search.body;
  Value step = body.size() == 3 ? constant_step(body[2]) : nullptr;
  if (!step || !is_exit_test(body[0]) || !is_plain_if(body[1])) return;
  Var *index = body[2].var;
  Value ends = body[0].values[0], test = body[1].values[0];
  bool goes_up = is_integer(step, 1);
  if ((!goes_up && !is_integer(step, -1)) || ends->op != (goes_up ? Op::Greater : Op::Less) ||
      ends->operands[0] != value_of(index) || !has_load(test))
    return;
  VarSet set = assigned_in({body[1]});
  bool is_about_nans =
      is_comparison(test->op) && is_real(test->operands[0]->type) &&
      (reads_any(test, set) || contains(test, [](Value part) {
         return part->op == Op::Literal && part->text.find("INFINITY") != std::string::npos;
       }));
  if (is_about_nans) return;
  Var *tried = new_register("element", index->type), *found = new_register("", index->type);
  Value last = ends->operands[1];
  Loop loop;
  loop.position = search.position;
  loop.dimensions = {{tried, goes_up ? value_of(index) : last, goes_up ? last : value_of(index),
                      wide(1), Op::LessEqual}};
  loop.body = {
      when(with_value(test, index, value_of(tried)),
           {assign(found, binary(goes_up ? Op::Min : Op::Max, value_of(found), value_of(tried)))})};
  append(result,
         {assign(found, binary(Op::Add, last, step)),
          placed_at(search.position, nest(new_loop(loop))), assign(index, value_of(found))});
}

/* Outer loops first, so that a nest is seen whole. */
void rewrite_searches(Body &body) {
  Body result;
  for (Stmt &stmt : body) {
    bool may_be_search = stmt.loop && is_open(*stmt.loop) && stmt.loop->reductions.empty();
    if (may_be_search && (split_extreme_and_place(stmt, result) || split_norm(stmt, result)))
      continue;
    find_parity(stmt);
    if (stmt.kind == Stmt::Repeat) skip_ahead(stmt, result);
    each_body(stmt, rewrite_searches);
    if (may_be_search)
      count_by_second_index(stmt, result);
    else
      result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

} // namespace

void parallelize_searches(Job &job) {
  if (job.is_kernels()) rewrite_searches(job.body);
}

} // namespace oacc
