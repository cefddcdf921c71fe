/* In grids(n)%u(:, :) = 0, or this%grid%u, each access loads the array's descriptor, so nothing can
   be said of where it goes.  Here such loads move to the region's entry, if nothing changes what
   they find, or else in front of their loops.  Each keeps the conditions under which the program
   would have come to it. */
#include "analysis/memory.h"
#include "passes/passes.h"
#include <algorithm>

namespace oacc {
namespace {

constexpr int most_rounds = 12;        /* each follows one more pointer, or enters one more loop */
constexpr int largest_condition = 300; /* parts */

/* Whether the analysis has a say in the loop, or in one inside it that could get lanes. */
bool needs_analysis(const Stmt &stmt) {
  if (!stmt.loop) return false;
  const Loop &loop = *stmt.loop;
  if (is_open(loop)) return true;
  bool has_plain_loop = any_statement(
      loop.body, [](const Stmt &inner) { return inner.loop && is_open(*inner.loop); });
  bool has_directive = any_statement(loop.body, [](const Stmt &inner) {
    return inner.loop && inner.loop->mode == Loop::Independent;
  });
  return has_plain_loop && !has_directive && !(loop.requested & Vector) &&
         loop.dimensions.size() == 1;
}

bool stores_behind_load(const Body &body, const Roots &roots) {
  return std::any_of(body.begin(), body.end(), [&](const Stmt &stmt) {
    if (!stmt.loop)
      return stores_behind_load(stmt.body, roots) || stores_behind_load(stmt.otherwise, roots);
    if (!needs_analysis(stmt)) return false;
    std::vector<Access> accesses = accesses_in(stmt.loop->body);
    return std::any_of(accesses.begin(), accesses.end(), [&](const Access &access) {
      return access.writes && !roots.root(access.address);
    });
  });
}

/* Whether the code after it may be passed over. */
bool may_leave(const Stmt &stmt) {
  std::set<int> labels, targets;
  bool stops = any_statement({stmt}, [&](const Stmt &part) {
    if (part.kind == Stmt::Label) labels.insert(part.label);
    if (part.kind == Stmt::Jump) targets.insert(part.label);
    return part.kind == Stmt::Stop;
  });
  return stops || !std::includes(labels.begin(), labels.end(), targets.begin(), targets.end());
}

Access access_of(Value load) {
  return {load->operands[0], load->type, false, load->punned, true, {}};
}

struct Member {
  Value load, condition;
  Var *var;
};

/* Moves the loads whose addresses and conditions are known so far. */
class Round {
public:
  std::vector<Member> found;
  bool has_changed = false;

  /* They go before BODY, if the registers that it assigns are given, and else to the entry. */
  Round(Body &body, const Roots &known, const std::vector<Member> &so_far, const VarSet *assigned)
      : earlier(so_far), roots(known), changing(assigned),
        kinds(roots.one_of_each_kind(accesses_in(body))) {
    search(body, integer(Type::I32, 1));
  }

  Stmt definition(const Member &member) const {
    Value loaded =
        changing ? member.load : load_unchanging(member.load->type, member.load->operands[0]);
    return assign(member.var, choose(member.condition, loaded, zero(loaded->type)));
  }

private:
  const std::vector<Member> &earlier;
  const Roots &roots;
  const VarSet *changing;
  std::vector<Access> kinds;

  bool is_known(Value value) const {
    return !has_load(value) && (changing ? !reads_any(value, *changing) : is_uniform(value));
  }

  /* Conditions are null where they cannot be tested so early. */
  Value both(Value reached, Value condition) const {
    if (!reached || !is_known(condition) || condition->size > largest_condition) return nullptr;
    return and_then(reached, without_traps(condition));
  }

  /* No store of a number of another size or kind changes a Fortran descriptor. */
  bool is_unchanging(Value load) const {
    return std::none_of(kinds.begin(), kinds.end(), [&](const Access &store) {
      bool could_be_field = store.type == Type::Pointer || store.type == Type::Bytes ||
                            (is_integer(store.type) && type_size(store.type) >= 8);
      if (!store.writes || (load->describes && !could_be_field)) return false;
      Var *root = roots.root(store.address);
      return (root && root == roots.root(load->operands[0])) ||
             roots.may_overlap(access_of(load), store);
    });
  }

  Var *variable_for(Value load, Value reached) {
    has_changed = true;
    for (const Member &member : earlier)
      if (member.load == load && (member.condition == reached || is_integer(member.condition, 1)))
        return member.var;
    for (Member &member : found) {
      if (member.load != load) continue;
      if (member.condition != reached) member.condition = or_else(member.condition, reached);
      return member.var;
    }
    Var *root = roots.root(load->operands[0]);
    Var *var = new_register(root ? root->name : "member", load->type);
    var->fixed = !changing;
    var->is_stride = load->describes == Expr::Stride;
    int64_t place;
    strip_offset(load->operands[0], &place);
    if (var->is_stride) var->stride_rank = int(place) + 1;
    var->target.has_aliases = root && root->target.has_aliases;
    found.push_back({load, reached, var});
    return var;
  }

  Value with_variables(Value value, Value reached) {
    if (!reached || !has_load(value)) return value;
    const std::vector<Value> &parts = value->operands;
    if (value->op == Op::Load && (is_integer(value->type) || value->type == Type::Pointer) &&
        is_known(parts[0]) && !value->may_trap && is_unchanging(value))
      return value_of(variable_for(value, reached));
    Expr copy = *value;
    for (size_t i = 0; i < parts.size(); i++)
      copy.operands[i] = with_variables(
          parts[i], value->op != Op::Select || !i
                        ? reached
                        : both(reached, i == 1 ? is_true(parts[0]) : is_false(parts[0])));
    return intern(std::move(copy));
  }

  /* The conditions come from the statement as it was, so that they need nothing of this round. */
  void search_inside(Stmt &stmt, Value reached) {
    if (stmt.kind == Stmt::If) {
      search(stmt.body, both(reached, is_true(stmt.values[0])));
      search(stmt.otherwise, both(reached, is_false(stmt.values[0])));
    } else if (needs_analysis(stmt)) {
      for (const Dimension &dimension : stmt.loop->dimensions)
        reached = both(reached, is_true(trip_count(dimension)));
      search(stmt.loop->body, reached);
    }
  }

  void search(Body &body, Value reached) {
    for (Stmt &stmt : body) {
      if (!reached || stmt.kind == Stmt::Label) return;
      bool is_check = stmt.kind == Stmt::If && !stmt.body.empty() &&
                      stmt.body.back().kind == Stmt::Stop && stmt.otherwise.empty();
      Value after = !may_leave(stmt) ? reached
                    : is_check       ? both(reached, is_false(stmt.values[0]))
                                     : nullptr;
      search_inside(stmt, reached);
      each_operand(stmt, [&](Value &value) { value = with_variables(value, reached); });
      reached = after;
    }
  }
};

/* Whether two pointers are certainly read from different members. */
bool are_different_members(Value a, Value b, const Roots &roots) {
  int64_t here, there;
  Value first = strip_offset(a->operands[0], &here), second = strip_offset(b->operands[0], &there);
  auto array_of = [](Value place) { return place->op == Op::Element ? place->operands[0] : place; };
  bool are_in_one_array = array_of(first)->op != Op::Offset &&
                          array_of(first) == array_of(second) && first->op == second->op &&
                          (first->op != Op::Element || first->operands[2] == second->operands[2]);
  if (first == second || are_in_one_array) return here != there;
  Var *root = roots.root(first), *other = roots.root(second);
  return root && other && root != other && !roots.may_overlap(access_of(a), access_of(b));
}

/* An allocatable component's data is its own, but another load may be of the same component. */
void settle_restrict(const Body &body, const std::vector<Member> &members) {
  Roots roots(body);
  std::vector<Member> owners;
  std::copy_if(members.begin(), members.end(), std::back_inserter(owners),
               [](const Member &member) { return member.load->type == Type::Pointer; });
  each_expression(body, [&](Value part) {
    if (part->op == Op::Load && part->type == Type::Pointer)
      owners.push_back({part, nullptr, nullptr});
  });
  for (const Member &member : members)
    member.var->restricted = member.load->restricted && !member.var->target.has_aliases &&
                             std::all_of(owners.begin(), owners.end(), [&](const Member &other) {
                               return other.var == member.var || !other.load->restricted ||
                                      are_different_members(member.load, other.load, roots);
                             });
}

void hoist_to_entry(Job &job) {
  std::vector<Member> members;
  for (int count = 0; count < most_rounds; count++) {
    Roots roots(job.body);
    Round round(job.body, roots, members, nullptr);
    if (!round.has_changed) break;
    for (const Member &member : round.found) {
      job.region->entry.push_back(round.definition(member));
      members.push_back(member);
    }
    simplify(job.body, job.results());
  }
  settle_restrict(job.body, members);
}

/* One round, for the outermost loops that have such loads.  Whether any has. */
bool hoist_from_loops(Body &body, const Roots &roots) {
  bool has_changed = false;
  Body result;
  for (Stmt &stmt : body) {
    Body one = {stmt};
    bool has_hoisted = false;
    if (stmt.loop && is_open(*stmt.loop) && stores_behind_load(one, roots)) {
      VarSet assigned = assigned_in(one);
      const std::vector<Member> none;
      Round round(one, roots, none, &assigned);
      for (const Member &member : round.found)
        result.push_back(placed_at(stmt.position, round.definition(member)));
      has_hoisted = round.has_changed;
    }
    if (!has_hoisted && (!stmt.loop || stmt.loop->mode != Loop::Independent))
      each_body(one[0], [&](Body &inner) { has_hoisted |= hoist_from_loops(inner, roots); });
    has_changed |= has_hoisted;
    result.push_back(std::move(one[0]));
  }
  body = std::move(result);
  return has_changed;
}

} // namespace

void hoist_deep_members(Job &job) {
  if (!job.levels() || find_opaque_call(job.body) || !stores_behind_load(job.body, Roots(job.body)))
    return;
  hoist_to_entry(job);
  for (int count = 0; job.is_kernels() && count < most_rounds; count++) {
    if (!hoist_from_loops(job.body, Roots(job.body))) break;
    simplify(job.body, job.results());
  }
}

} // namespace oacc
