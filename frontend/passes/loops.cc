/* Finds the counted loops among a body's jumps, in the two forms that GCC's front ends give them:

       goto test;  top: BODY; i += step;  test: if (i < n) goto top;
       top: if (i > n) goto end;  BODY; i += step; goto top;  end:                              */
#include "passes/passes.h"
#include <algorithm>

namespace oacc {
namespace {

/* Statements FIRST to LAST make the loop, and those from BODY up to STEP its body. */
struct Span {
  size_t first, body, step, last;
  Value stay; /* the condition for another iteration */
};

bool is_plain_jump(const Stmt &stmt) { return stmt.kind == Stmt::Jump && stmt.values.empty(); }

std::optional<Span> match(const Body &body, size_t back_jump) {
  const Stmt &last = body[back_jump];
  size_t top = back_jump;
  while (top > 0 && !(body[top].kind == Stmt::Label && body[top].label == last.label)) top--;
  if (body[top].kind != Stmt::Label || body[top].label != last.label || back_jump < top + 3)
    return {};
  if (!last.values.empty()) {
    const Stmt &test = body[back_jump - 1];
    if (top == 0 || test.kind != Stmt::Label || !is_plain_jump(body[top - 1]) ||
        body[top - 1].label != test.label)
      return {};
    return Span{top - 1, top + 1, back_jump - 2, back_jump, last.values[0]};
  }
  const Stmt &test = body[top + 1];
  if (test.kind != Stmt::Jump || test.values.empty()) return {};
  for (size_t i = back_jump + 1; i < body.size() && body[i].kind == Stmt::Label; i++)
    if (body[i].label == test.label)
      return Span{top, top + 2, back_jump - 1, back_jump, is_false(test.values[0])};
  return {};
}

/* Whether only the loop's own two jumps cross the edge of its body or use its own labels. */
bool is_closed(const Body &body, const Span &span) {
  std::map<int, size_t> place;
  for (size_t i = span.first; i <= span.last; i++)
    if (body[i].kind == Stmt::Label) place[body[i].label] = i;
  auto in_body = [&](size_t i) { return i >= span.body && i < span.step; };
  for (size_t i = 0; i < body.size(); i++) {
    if (in_body(i) && body[i].kind == Stmt::Return) return false;
    if (body[i].kind != Stmt::Jump) continue;
    auto target = place.find(body[i].label);
    if (in_body(i) && (target == place.end() || !in_body(target->second))) return false;
    if ((i < span.first || i > span.last) && target != place.end()) return false;
  }
  return true;
}

std::optional<Dimension> counter(const Stmt &step, Value stay, const Body &inner) {
  if (step.kind != Stmt::Assign || !is_integer(step.var->type)) return {};
  Var *index = step.var;
  Value next = step.values[0];
  if (type_size(index->type) < 4 || type_size(index->type) > 8) return {};
  if (next->op != Op::Add && next->op != Op::Subtract) return {};
  if (next->operands[0]->var != index || next->operands[1]->op != Op::Integer) return {};
  Value stride = convert(integer_type(type_size(index->type), true), next->operands[1]);
  stride = convert(Type::I64, next->op == Op::Add ? stride : unary(Op::Negate, stride));

  if (stay->op < Op::Less || stay->op > Op::GreaterEqual) return {};
  Op compare = stay->op;
  Value tested = stay->operands[0], bound = stay->operands[1];
  if (bound->var == index) {
    const Op mirrored[] = {Op::Greater, Op::GreaterEqual, Op::Less, Op::LessEqual};
    compare = mirrored[int(compare) - int(Op::Less)];
    std::swap(tested, bound);
  }
  if (tested->op == Op::Convert && tested->type == Type::I64) tested = tested->operands[0];
  bool up = compare == Op::Less || compare == Op::LessEqual;
  if (tested->var != index || stride->value == 0 || up != (stride->value > 0)) return {};
  /* An unsigned index may be meant to wrap around and end the loop that way. */
  if (!is_signed(index->type) && stride->value != 1 &&
      (up || compare != Op::Greater || stride->value != -1))
    return {};
  VarSet changing = assigned_in(inner);
  if (!changing.insert(index).second || reads_any(bound, changing) || has_load(bound)) return {};
  return Dimension{index, value_of(index), bound, stride, compare};
}

/* Moves behind the loop the closing assignments that give the same result in every iteration: the
   final values of inner indices, which would otherwise keep it sequential. */
Body sink_final_values(Loop &loop, Value runs) {
  Body after;
  while (!loop.body.empty() && loop.body.back().kind == Stmt::Assign) {
    Stmt last = loop.body.back();
    Value value = last.values[0];
    VarSet changing = assigned_in({nest(&loop)});
    bool keeps_old = value->op == Op::Select && value->operands[2]->var == last.var;
    if (has_load(value) || reads_any(keeps_old ? value->operands[0] : value, changing) ||
        (keeps_old && reads_any(value->operands[1], changing)))
      break;
    Body rest(loop.body.begin(), loop.body.end() - 1);
    if (mentioned_in(rest).count(last.var)) break;
    loop.body.pop_back();
    Value when = keeps_old ? binary(Op::And, runs, is_true(value->operands[0])) : runs;
    after.insert(
        after.begin(),
        assign(last.var, choose(when, keeps_old ? value->operands[1] : value, value_of(last.var))));
  }
  return after;
}

bool convert_loop(Body &body, size_t back_jump) {
  std::optional<Span> span = match(body, back_jump);
  if (!span || !is_closed(body, *span)) return false;
  Loop loop;
  loop.body.assign(body.begin() + span->body, body.begin() + span->step);
  std::optional<Dimension> dimension = counter(body[span->step], span->stay, loop.body);
  if (!dimension) return false;
  Var *counted = dimension->index;
  dimension->index = new_register(counted->name, counted->type);
  rename(loop.body, counted, dimension->index);
  loop.dimensions = {*dimension};
  loop.position = body[body[back_jump].values.empty() ? span->first + 1 : back_jump].position;
  Body replacement = {nest(new_loop(loop)),
                      assign(counted, index_at(*dimension, trip_count(*dimension)))};
  body.erase(body.begin() + span->first, body.begin() + span->last + 1);
  body.insert(body.begin() + span->first, replacement.begin(), replacement.end());
  return true;
}

bool is_step(const Stmt &stmt) {
  return stmt.kind == Stmt::Assign && stmt.values[0]->op == Op::Add && is_integer(stmt.var->type) &&
         stmt.values[0]->operands[0]->var == stmt.var &&
         stmt.values[0]->operands[1]->op == Op::Integer;
}

/* Fortran counts down the iterations of a loop whose step is not 1:
       if (none) goto end;  top: BODY; i += step; t = left; left -= 1; if (t != 0) goto top;  end:
 */
bool convert_countdown(Body &body, size_t back_jump) {
  size_t top = 0;
  while (top < back_jump &&
         !(body[top].kind == Stmt::Label && body[top].label == body[back_jump].label))
    top++;
  if (top + 4 > back_jump || body[back_jump].values.empty()) return false;
  const Stmt &step = body[back_jump - 3], &old = body[back_jump - 2],
             &countdown = body[back_jump - 1];
  if (!is_step(step) || !is_step(countdown) || old.kind != Stmt::Assign ||
      old.values[0]->var != countdown.var ||
      !same(body[back_jump].values[0], is_true(value_of(old.var))) ||
      is_signed(countdown.var->type) ||
      !same(countdown.values[0]->operands[1], integer(countdown.var->type, -1)) ||
      !is_closed(body, {top, top + 1, back_jump - 3, back_jump, nullptr}))
    return false;
  Loop loop;
  loop.body.assign(body.begin() + top + 1, body.begin() + back_jump - 3);
  if (mentioned_in(loop.body).count(countdown.var) || assigned_in(loop.body).count(step.var) ||
      !old.var->temporary)
    return false;
  Value count = binary(Op::Add, convert(Type::I64, value_of(countdown.var)), wide(1));
  if (top > 0 && body[top - 1].kind == Stmt::Jump && !body[top - 1].values.empty() &&
      !has_load(body[top - 1].values[0]) && back_jump + 1 < body.size() &&
      body[back_jump + 1].kind == Stmt::Label && body[back_jump + 1].label == body[top - 1].label)
    count = choose(body[--top].values[0], wide(0), count);
  Dimension by_step{step.var, value_of(step.var), nullptr,
                    convert(Type::I64, step.values[0]->operands[1]), Op::Less};
  by_step.bound = index_at(by_step, count);
  by_step.compare = by_step.step->value > 0 ? Op::Less : Op::Greater;
  by_step.index = new_register(step.var->name, step.var->type);
  rename(loop.body, step.var, by_step.index);
  loop.dimensions = {by_step};
  loop.position = body[back_jump].position;
  Body replacement = {nest(new_loop(loop)), assign(step.var, by_step.bound)};
  body.erase(body.begin() + top, body.begin() + back_jump + 1);
  body.insert(body.begin() + top, replacement.begin(), replacement.end());
  return true;
}

} // namespace

void recognize_loops(Body &body) {
  for (size_t i = 0; i < body.size(); i++) {
    if (body[i].loop) recognize_loops(body[i].loop->body);
    size_t after = body.size() - i;
    if (body[i].kind == Stmt::Jump && (convert_loop(body, i) || convert_countdown(body, i)))
      i = body.size() - after;
  }
}

void sink_final_values(Body &body) {
  expand_statements(body, [](Stmt &stmt, Body &result) {
    result.push_back(stmt);
    if (!stmt.loop || stmt.loop->mode == Loop::Sequential || !stmt.loop->reductions.empty()) return;
    Value runs = integer(Type::I32, 1);
    for (const Dimension &dimension : stmt.loop->dimensions)
      runs = binary(Op::And, binary(Op::Greater, trip_count(dimension), wide(0)), runs);
    if (!reads_any(runs, assigned_in({stmt}))) append(result, sink_final_values(*stmt.loop, runs));
  });
}

} // namespace oacc
