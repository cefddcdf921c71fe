/* Infers how much of an array a region reaches, where neither a clause nor its type tells: through
   a pointer in C, or of an assumed-size array in Fortran.

   Each subscript must be made of the loops' indices and of values that the host has.  The loops'
   bounds and the conditions on their indices limit it.  A condition on the data does not, so
   the runtime is told where the estimate may exceed the array: see region/estimates.h. */
#include "gcc/expand/evaluator.h"
#include "gcc/expand/parameters.h"

namespace oacc::expand {
namespace {

/* The label, if all that CODE does in the end is to jump there. */
tree final_jump(tree code) {
  std::vector<tree> statements = statements_of(code);
  if (statements.empty()) return NULL_TREE;
  tree last = statements.back();
  if (TREE_CODE(last) == BIND_EXPR) return final_jump(BIND_EXPR_BODY(last));
  return TREE_CODE(last) == GOTO_EXPR ? GOTO_DESTINATION(last) : NULL_TREE;
}

/* The size of such a struct leaves out the elements of its last member. */
bool has_flexible_end(tree type) {
  std::vector<tree> fields = TREE_CODE(type) == RECORD_TYPE ? fields_of(type) : std::vector<tree>();
  tree last = fields.empty() ? NULL_TREE : TREE_TYPE(fields.back());
  return last && TREE_CODE(last) == ARRAY_TYPE && constant_size(last) <= 0;
}

/* Subscripts wrap around with an index that starts there, and the estimate's sums are wider. */
bool is_huge_unsigned(tree start) {
  start = without_conversions(start);
  return tree_fits_uhwi_p(start) && tree_to_uhwi(start) >> 31 == 1;
}

/* Accesses that lie constant distances apart, for which the host computes one pair of bounds. */
struct Reach {
  int ranges_version;
  Linear start;              /* of the first */
  tree condition, low, high; /* of that start */
  tree before, after;        /* the bytes that all of them take around it */
};
constexpr size_t reaches_compared = 16;

class Estimator {
public:
  Estimator(Compute &region, const Uses &of_body, tree of_pointer, tree body)
      : host(region.host), uses(of_body), pointer(of_pointer), at(region, uses, pointer) {
    visit(body);
    if (is_known)
      for (const Reach &reach : reaches) widen_to(reach);
  }

  tree least = NULL_TREE, end = NULL_TREE; /* in bytes from the pointer */
  bool is_known = true;

  bool may_exceed() const {
    return std::any_of(loose.begin(), loose.end(), [&](const Linear &start) {
      return std::none_of(tight.begin(), tight.end(), [&](const Linear &other) {
        Linear distance = start - other;
        return distance.is_constant() && integer_zerop(distance.constant);
      });
    });
  }

private:
  Code &host;
  const Uses &uses;
  tree pointer;
  Evaluator at;
  std::vector<Reach> reaches;
  std::vector<Linear> tight, loose; /* the accesses' starts, by whether they reach their bounds */
  std::set<tree> guarded;           /* the labels of jumps whose conditions are known */
  std::set<tree> awaited;           /* those of the other jumps, until they are reached */

  void visit(tree node) {
    if (!node || !is_known || same_object(node, pointer)) return;
    if (root_of(node) == root_of(pointer)) return note_access(node);
    if (callee_name(node) == loop_mark) return enter_nest(node);
    switch (TREE_CODE(node)) {
    case STATEMENT_LIST:
      return visit_all(statements_of(node), 0);
    case BIND_EXPR:
      return at.assuming([] { return true; }, [&] { visit(BIND_EXPR_BODY(node)); });
    case COND_EXPR:
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
      return visit_branches(node);
    case SWITCH_EXPR:
      visit(SWITCH_COND(node));
      return at.assuming(
          [&] { return at.known.is_tight = false, !at.is_about_indices(SWITCH_COND(node)); },
          [&] { visit(SWITCH_BODY(node)); });
    case CALL_EXPR:
      is_known &= !passes_array(node);
      break;
    case GOTO_EXPR:
      if (!guarded.count(GOTO_DESTINATION(node))) awaited.insert(GOTO_DESTINATION(node));
      return;
    case LABEL_EXPR:
      return void(awaited.erase(LABEL_EXPR_LABEL(node)));
    case MODIFY_EXPR:
    case INIT_EXPR:
      note_value(TREE_OPERAND(node, 0), TREE_OPERAND(node, 1), 1);
      break;
    case DECL_EXPR:
      if (tree decl = DECL_EXPR_DECL(node); VAR_P(decl) && DECL_INITIAL(decl))
        note_value(decl, DECL_INITIAL(decl), 0);
      break;
    default:
      break;
    }
    each_child(node, [&](tree child) { visit(child); });
  }

  /* The address of an element may stand for all from there on, unless it is a scalar's reference.
   */
  bool passes_array(tree call) const {
    tree formals =
        CALL_EXPR_FN(call) ? TYPE_ARG_TYPES(TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(call)))) : NULL_TREE;
    for (int i = 0; i < call_expr_nargs(call); i++) {
      tree argument = without_conversions(CALL_EXPR_ARG(call, i));
      tree formal = formals ? TREE_VALUE(formals) : void_type_node;
      if (formals) formals = TREE_CHAIN(formals);
      tree object = TREE_CODE(argument) == ADDR_EXPR ? TREE_OPERAND(argument, 0) : NULL_TREE;
      bool is_element = object && root_of(object) == root_of(pointer) && step_inward(object) &&
                        same_object(step_inward(object), is_fortran() ? target(pointer) : pointer);
      if (is_element &&
          (TREE_CODE(formal) != REFERENCE_TYPE || TREE_CODE(TREE_TYPE(formal)) == ARRAY_TYPE))
        return true;
    }
    return false;
  }

  void visit_branches(tree node) {
    tree condition = TREE_OPERAND(node, 0);
    visit(condition);
    for (int side = 1; side < TREE_OPERAND_LENGTH(node); side++)
      if (tree branch = TREE_OPERAND(node, side); branch && is_of_interest(branch))
        at.when(condition, side == 1 && TREE_CODE(node) != TRUTH_ORIF_EXPR, [&] { visit(branch); });
  }

  bool is_of_interest(tree code) const {
    bool found = false;
    walk(code, [&](tree node) {
      return !(found |= node == root_of(pointer) || TREE_CODE(node) == GOTO_EXPR);
    });
    return found;
  }

  void visit_all(const std::vector<tree> &statements, size_t next) {
    for (; next < statements.size(); next++) {
      tree statement = statements[next];
      if (callee_name(statement) == range_start) {
        next = visit_plain_loop(statements, next);
      } else if (is_jump_of_loop(statements, next)) {
        if (TREE_CODE(statement) == COND_EXPR)
          visit(COND_EXPR_COND(statement));
        else if (!starts_plain_loop(statements, next + 2))
          at.known.is_tight = false;
      } else if (next + 1 < statements.size() && is_do_loop(statements[next + 1]) &&
                 find_exit(statement)) {
        continue; /* it passes over a loop with no iteration */
      } else if (is_do_loop(statement)) {
        visit_do_loop(statements, next);
      } else if (tree label = label_of_skip(statement)) {
        return visit_after_skip(statements, next, label);
      } else {
        visit(statement);
      }
    }
  }

  /* C's loops are now: goto test; body: ...; test: if (...) goto body; else goto out; out: */
  static bool is_jump_of_loop(const std::vector<tree> &statements, size_t place) {
    auto is = [](tree_code code, tree node) { return node && TREE_CODE(node) == code; };
    tree statement = statements[place];
    bool jumps = is(GOTO_EXPR, statement) ||
                 (is(COND_EXPR, statement) && is(GOTO_EXPR, COND_EXPR_THEN(statement)) &&
                  is(GOTO_EXPR, COND_EXPR_ELSE(statement)));
    return !is_fortran() && jumps && place + 1 < statements.size() &&
           is(LABEL_EXPR, statements[place + 1]);
  }

  static bool starts_plain_loop(const std::vector<tree> &statements, size_t place) {
    return place < statements.size() && callee_name(statements[place]) == range_start;
  }

  /* Of `if (...) continue` and the like. */
  static tree label_of_skip(tree statement) {
    bool is_one_way =
        TREE_CODE(statement) == COND_EXPR && statements_of(COND_EXPR_ELSE(statement)).empty();
    return is_one_way ? final_jump(COND_EXPR_THEN(statement)) : NULL_TREE;
  }

  void visit_after_skip(const std::vector<tree> &statements, size_t skip, tree label) {
    auto first = statements.begin() + long(skip) + 1;
    auto stop = std::find_if(first, statements.end(), [&](tree statement) {
      tree own = TREE_CODE(statement) == LABEL_EXPR ? LABEL_EXPR_LABEL(statement) : NULL_TREE;
      return own == label || awaited.count(own);
    });
    bool is_new = guarded.insert(label).second;
    visit(statements[skip]);
    if (is_new) guarded.erase(label);
    at.when(COND_EXPR_COND(statements[skip]), false, [&] { visit_all({first, stop}, 0); });
    awaited.insert(label);
    visit_all({stop, statements.end()}, 0);
  }

  void note_value(tree variable, tree value, int assignments) {
    tree name = Evaluator::name_of(variable);
    if (!DECL_P(name) || at.indices.count(name)) return;
    for (const Uses::Mention &mention : uses.mentions_of(name))
      assignments -= mention.mode != Uses::Mode::Read;
    if (assignments != 0 ||
        (!uses.declared.count(name) && !uses.of(variable).starts_with_assignment))
      return;
    if (!Uses(value).of(variable).is_any) at.definitions[name] = value;
    if (Maybe known = at.value(value)) at.known.values[name] = *known;
  }

  void enter_loop(const Counted &loop) {
    int sign = loop.compare == LT_EXPR || loop.compare == LE_EXPR ? 1 : -1;
    int short_of = loop.compare == LT_EXPR || loop.compare == GT_EXPR ? sign : 0;
    Maybe from = at.value(loop.lower), to = at.value(loop.bound);
    Linear index = Ranges::new_unknown();
    if (!is_huge_unsigned(loop.lower)) at.limit(index, -sign, loop.lower);
    at.limit(index + Linear{ssize_int(short_of)}, sign, loop.bound);
    /* A longer step may stop short of the bound. */
    tree step = without_conversions(loop.step);
    at.known.is_tight &= TREE_CODE(step) == INTEGER_CST;
    if (from && to && (*to - *from).is_constant() && TREE_CODE(step) == INTEGER_CST) {
      Linear last = *to - short_of;
      tree rest = signed_operation(TRUNC_MOD_EXPR, (last - *from).constant,
                                   cast(ssizetype, cast(signed_type_for(TREE_TYPE(step)), step)));
      if (!integer_zerop(rest))
        at.known.ranges.assume((last - Linear{rest} - index) * ssize_int(sign));
    }
    tree name = Evaluator::name_of(without_conversions(loop.index));
    at.indices.insert(name);
    at.known.values[name] = index;
  }

  /* The start, the bound and the step are the arguments of MARK from FIRST on. */
  void enter_marked_loop(tree index, tree_code compare, tree mark, size_t first) {
    enter_loop({index, CALL_EXPR_ARG(mark, first), CALL_EXPR_ARG(mark, first + 1),
                CALL_EXPR_ARG(mark, first + 2), compare, NULL_TREE});
  }

  /* The nest lasts to the end of the scope. */
  void enter_nest(tree mark) {
    const LoopPlan &plan = loop_plans[tree_to_uhwi(CALL_EXPR_ARG(mark, 0))];
    for (size_t i = 0; i < plan.dimensions.size(); i++)
      enter_marked_loop(plan.dimensions[i].first, plan.dimensions[i].second, mark, 1 + 3 * i);
  }

  /* Returns the place of its last statement. */
  size_t visit_plain_loop(const std::vector<tree> &statements, size_t start) {
    tree mark = statements[start];
    size_t stop = start;
    for (int depth = 1; depth > 0 && ++stop < statements.size();)
      depth += (callee_name(statements[stop]) == range_start) -
               (callee_name(statements[stop]) == range_end);
    at.assuming(
        [&] {
          enter_marked_loop(CALL_EXPR_ARG(mark, 1), tree_code(tree_to_uhwi(CALL_EXPR_ARG(mark, 0))),
                            mark, 2);
          return true;
        },
        [&] {
          visit_all({statements.begin() + long(start) + 1, statements.begin() + long(stop)}, 0);
        });
    return stop;
  }

  void visit_do_loop(const std::vector<tree> &statements, size_t place) {
    std::optional<Counted> loop = read_do_loop(statements, place);
    if (!loop) return visit(statements[place]);
    at.assuming([&] { return enter_loop(*loop), true; }, [&] { visit(loop->body); });
  }

  /* The bytes from the pointer to REFERENCE. */
  Maybe offset_of(tree reference) {
    if (TREE_CODE(reference) == ARRAY_REF) {
      Maybe index = at.value(TREE_OPERAND(reference, 1));
      tree size = TYPE_SIZE_UNIT(TREE_TYPE(reference));
      if (!index || !size || TREE_CODE(size) != INTEGER_CST) return {};
      return (*index - Linear{cast(ssizetype, array_ref_low_bound(reference))}) *
             cast(ssizetype, size);
    }
    if (TREE_CODE(reference) != INDIRECT_REF) return {};
    Linear sum;
    tree base = without_conversions(TREE_OPERAND(reference, 0));
    for (; TREE_CODE(base) == POINTER_PLUS_EXPR;
         base = without_conversions(TREE_OPERAND(base, 0))) {
      Maybe part = at.value(TREE_OPERAND(base, 1));
      if (!part) return {};
      sum = sum + *part;
    }
    return same_object(base, pointer) ? Maybe(sum) : Maybe();
  }

  /* An access counts with the whole element or row that it is in. */
  void note_access(tree reference) {
    tree whole = reference, first = is_fortran() ? target(pointer) : pointer;
    while (step_inward(whole) && !same_object(step_inward(whole), first))
      whole = step_inward(whole);
    Maybe start = offset_of(whole);
    each_child(reference, [&](tree child) {
      if (!same_object(child, first)) visit(child);
    });
    const Ranges &ranges = at.known.ranges;
    tree size = TYPE_SIZE_UNIT(TREE_TYPE(whole));
    tree low = start ? ranges.least(*start) : NULL_TREE,
         high = start ? ranges.greatest(*start) : NULL_TREE;
    bool is_one_struct = low && high && integer_zerop(low) && integer_zerop(high) &&
                         TREE_CODE(TREE_TYPE(whole)) == RECORD_TYPE;
    /* A condition that was not understood may be what keeps the access inside the array. */
    is_known &= low && high && size && ((at.known.is_complete && awaited.empty()) || is_one_struct);
    is_known &= !has_flexible_end(TREE_TYPE(whole));
    if (is_known) note_start(*start);
    if (!is_known || joins_earlier(*start, size)) return;
    reaches.push_back(
        {ranges.version, *start, ranges.condition, low, high, ssize_int(0), cast(ssizetype, size)});
  }

  void note_start(const Linear &start) {
    if (!at.known.is_tight || !at.known.is_complete || !awaited.empty())
      loose.push_back(start);
    else if (tight.size() < reaches_compared)
      tight.push_back(start);
  }

  bool joins_earlier(const Linear &start, tree size) {
    for (size_t back = 1; back <= std::min(reaches.size(), reaches_compared); back++) {
      Reach &reach = reaches[reaches.size() - back];
      if (reach.ranges_version != at.known.ranges.version || TREE_CODE(size) != INTEGER_CST)
        continue;
      Linear distance = start - reach.start;
      if (!distance.is_constant() || TREE_CODE(distance.constant) != INTEGER_CST) continue;
      reach.before = signed_operation(MIN_EXPR, reach.before, distance.constant);
      reach.after =
          signed_operation(MAX_EXPR, reach.after,
                           signed_operation(PLUS_EXPR, distance.constant, cast(ssizetype, size)));
      return true;
    }
    return false;
  }

  void widen_to(const Reach &reach) {
    if (!least) {
      host.assign(least = host.variable(ssizetype), TYPE_MAX_VALUE(ssizetype));
      host.assign(end = host.variable(ssizetype), TYPE_MIN_VALUE(ssizetype));
    }
    host.only_if(reach.condition, [&] {
      host.assign(least, signed_operation(MIN_EXPR, least,
                                          signed_operation(PLUS_EXPR, reach.low, reach.before)));
      host.assign(end, signed_operation(MAX_EXPR, end,
                                        signed_operation(PLUS_EXPR, reach.high, reach.after)));
    });
  }
};

} // namespace

/* Where the subscripts do not tell, an array parameter's declaration may. */
std::optional<Datum> infer_extent(Compute &region, const Uses &uses, tree pointer, tree body) {
  bool is_changed = false, escapes = false;
  for (const Uses::Mention &mention : uses.mentions_of(root_of(pointer))) {
    escapes |= same_object(mention.reference, pointer) || mention.mode == Uses::Mode::Address;
    is_changed |= mention.mode == Uses::Mode::Assign || mention.mode == Uses::Mode::Atomic;
  }
  tree least = NULL_TREE, end = NULL_TREE;
  bool may_exceed = false;
  if (!escapes)
    if (Estimator estimator(region, uses, pointer, body); estimator.is_known)
      least = estimator.least, end = estimator.end, may_exceed = estimator.may_exceed();
  if (!least && declared_size(pointer) && !uses.of(pointer).may_change)
    least = ssize_int(0), end = cast(ssizetype, declared_size(pointer)), may_exceed = true;
  if (!least) return {};
  is_changed |= escapes && !TYPE_READONLY(strip_array_types(TREE_TYPE(TREE_TYPE(pointer))));
  tree is_any = both(is_set(pointer), build2(LT_EXPR, boolean_type_node, least, end));
  Datum datum = whole_datum(target(pointer),
                            plain_name(root_of(pointer)) + (is_fortran() ? "(...)" : "[...]"));
  datum.is_section = true;
  datum.is_changed = is_changed;
  datum.may_exceed = may_exceed;
  datum.offset = either(is_any, cast(sizetype, least), size_zero_node);
  datum.extent = {
      plus_bytes(pointer, datum.offset),
      either(is_any, cast(sizetype, signed_operation(MINUS_EXPR, end, least)), size_zero_node)};
  return datum;
}

} // namespace oacc::expand
