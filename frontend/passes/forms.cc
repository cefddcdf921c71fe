/* Gives each outermost nest the other forms that may suit it. */
#include "passes/forms.h"
#include "analysis/walks.h"
#include "passes/plain_loops.h"
#include <algorithm>
#include <utility>

namespace oacc {
namespace {

/* On an H200, a few long columns took 79.6 ms with the lanes outside and 1.1 ms with them inside.
 */
constexpr int64_t shortest_column = 64;

/* The lanes of a nest go to its outer loop if that walks through memory.  But a few long columns
   cannot keep a device busy that way, so then they share the inner loop. */
std::optional<Alternative> with_lanes_inside(const Job &job, const Stmt &stmt) {
  Body trial = copy_with_own_memory({stmt});
  schedule_quietly(job, trial);
  Loop &outer = *trial[0].loop;
  if (!outer.over_gangs || !outer.over_lanes || !outer.obstacle.empty()) return {};
  Value longest = wide(0);
  std::set<Var *> passed_over; /* their first indices */
  each_outer_loop(outer.body, [&](Loop &inner) {
    Value trips = with_estimates(iterations_within(outer, inner));
    if (!job.may_run_in_parallel(inner) || inner.requested || !has_only_inputs(trips)) return;
    longest = binary(Op::Max, trips, longest);
    passed_over.insert(inner.dimensions[0].index);
  });
  Value test =
      and_then(binary(Op::Less, with_estimates(iterations(outer)), wide(FEWEST_FOR_DEVICE)),
               binary(Op::GreaterEqual, longest, wide(shortest_column)));
  if (test->op == Op::Integer || !has_only_inputs(test)) return {};
  Body second = {second_form(stmt)};
  each_loop(second, [&](Loop &loop) {
    if (passed_over.count(loop.dimensions[0].index)) loop.requested = Vector;
  });
  return Alternative{test, second};
}

const char *const shares_reductions =
    "if this loop is short, many gangs share each reduction inside it";

class Chooser {
public:
  explicit Chooser(Job &given) : job(given) {}

  /* The last one added is tried first. */
  void add_forms(Stmt &stmt) {
    std::optional<Alternative> opened = with_lanes_for_plain_loops(job, stmt);
    if (opened && opened->test->op == Op::Integer) stmt = std::exchange(opened, {})->loops[0];
    const Stmt nest = stmt;
    auto add = [&](const std::optional<Alternative> &other, const char *remark) {
      if (!other) return;
      if (!nest.loop->is_copy) job.unit.remarks.push_back({nest.position, remark});
      stmt = placed_at(nest.position, when(without_traps(other->test), other->loops, {stmt}));
    };
    add(with_small_arrays(nest), "if this loop's private arrays are small, they get a fixed size");
    add(opened, "if the loops inside this one are long enough, they get the lanes");
    if (opened && !job.region->sizes[1])
      add(in_pieces(job, opened->loops[0], scratch), shares_reductions);
    bool has_inner_loop = any_statement(nest.loop->body, [&](const Stmt &inner) {
      return inner.loop && job.may_run_in_parallel(*inner.loop);
    });
    if (!has_inner_loop || !nest.loop->parallel || nest.loop->chunk) return;
    if (!(nest.loop->requested & ~Gang))
      add(with_lanes_inside(job, nest),
          "if this loop is short, the lanes go to the loops inside it");
    if (!job.region->sizes[1] && job.may_run_in_parallel(*nest.loop))
      add(in_pieces(job, nest, scratch), shares_reductions);
  }

  void add_forms_to_each(Stmt &stmt) {
    if (stmt.loop) return add_forms(stmt);
    each_body(stmt, [&](Body &form) { add_forms_to_each(form[0]); });
  }

  void add_forms_in_kernels(Body &body) {
    for (Stmt &stmt : body)
      if (!stmt.loop || !stmt.loop->parallel)
        each_body(stmt, [&](Body &inner) { add_forms_in_kernels(inner); });
      else if (stmt.loop->gangs != Loop::One)
        add_forms(stmt);
  }

private:
  Job &job;
  Var *scratch = nullptr;
};

} // namespace

bool has_only_inputs(Value value) {
  return !contains(value, [](Value part) {
    return !is_integer(part->type) || part->op == Op::Load || part->op == Op::Function ||
           type_size(part->type) > 8 || (part->op == Op::Read && !part->var->input);
  });
}

Stmt second_form(const Stmt &stmt) {
  Body copy = copy_with_own_memory({stmt});
  each_statement(copy, [](Stmt &inner) {
    if (inner.loop) inner.loop->is_copy = true;
    if (inner.kind == Stmt::Repeat) inner.text.clear();
  });
  return copy[0];
}

bool chooses_form(const Stmt &stmt) {
  return stmt.kind == Stmt::If && !stmt.body.empty() &&
         (stmt.body[0].loop ? stmt.body[0].loop->is_copy : chooses_form(stmt.body[0]));
}

bool ends_in_only_nest(const Body &body) {
  return !body.empty() && (body.back().loop || chooses_form(body.back())) &&
         std::all_of(body.begin(), body.end() - 1, only_sets_register);
}

Value ask_machine(machine_fact fact) {
  Var *var = new_register(fact == MACHINE_LANES ? "lanes" : "threads", Type::I64);
  var->fixed = true;
  var->input = Input{Input::Machine, 0, 0, fact};
  return value_of(var);
}

void add_forms(Job &job) {
  if (!job.may_reshape() || !job.levels()) return;
  Body &body = job.body;
  if (job.is_kernels()) return Chooser(job).add_forms_in_kernels(body);
  if (ends_in_only_nest(body)) Chooser(job).add_forms_to_each(body.back());
}

} // namespace oacc
