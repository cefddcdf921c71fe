/* Loops.  Each form is right for any number of gangs and lanes. */
#include "print/printer.h"
#include <numeric>

namespace oacc {

struct Printer::Nest {
  const Loop &loop;
  std::vector<Dimension> dimensions; /* with their bounds evaluated */
  std::vector<Value> counts;
  std::vector<size_t> innermost_first;
  std::string stack_mark;

  Value product(const std::vector<size_t> &which) const {
    Value total = wide(1);
    for (size_t i : which) total = binary(Op::Multiply, total, counts[i]);
    return total;
  }
};

namespace {

bool is_straight(const Body &body) {
  return !any_statement(body,
                        [](const Stmt &stmt) { return stmt.loop || stmt.kind == Stmt::Call; });
}

/* The pragma that tells the host's compiler that the iterations are independent, if it is safe. */
std::string simd_pragma(const Loop &loop, Text &text) {
  bool unsuitable = any_statement(loop.body, [](const Stmt &stmt) {
    return stmt.kind == Stmt::Call || stmt.kind == Stmt::Stop || (stmt.loop && stmt.loop->levels) ||
           (stmt.kind == Stmt::Declare && stmt.var->storage == Var::Memory);
  });
  if (unsuitable || !loop.over_lanes) return "";
  const char *const signs[] = {"+", "*", "min", "max", "&", "|", "^", "&&", "||"};
  std::string pragma = "#pragma omp simd";
  for (const Reduction &reduction : loop.reductions) {
    if (reduction.op > Reduction::LogicalOr || is_complex(reduction.partial->type)) return "";
    pragma += std::string(" reduction(") + signs[reduction.op] + " : " +
              text.name(reduction.partial) + ")";
  }
  return pragma;
}

} // namespace

void Printer::print_iteration(const Nest &nest) {
  if (!nest.stack_mark.empty()) line("context->top = " + nest.stack_mark + ";");
  std::map<int, std::string> outer_labels;
  labels.swap(outer_labels); /* a guarded body is printed twice */
  if (together) has_loaded = true;
  print_body(nest.loop.body);
  settle();
  labels.swap(outer_labels);
}

void Printer::open_counted(const Dimension &dimension) {
  const std::string &index = text.name(dimension.index);
  Value current = value_of(dimension.index), step = dimension.step;
  if (current->type != Type::Pointer)
    step = convert(integer_type(type_size(current->type), true), step);
  open("for (" + index + " = " + text.of(dimension.lower) + "; " + index +
       std::vector<const char *>{" < ", " <= ", " > ",
                                 " >= "}[int(dimension.compare) - int(Op::Less)] +
       text.of(dimension.bound) + "; " + index + " += " + text.of(step) + ")");
}

void Printer::set_indices(const Nest &nest, const std::vector<size_t> &fastest_first,
                          Value number) {
  for (size_t i : fastest_first) {
    bool is_last = i == fastest_first.back();
    Value own = is_last ? number : binary(Op::Remainder, number, nest.counts[i]);
    line(text.name(nest.dimensions[i].index) + " = " + text.of(index_at(nest.dimensions[i], own)) +
         ";");
    if (!is_last) number = binary(Op::Divide, number, nest.counts[i]);
  }
}

void Printer::print_sequential(const Nest &nest) {
  for (const Dimension &dimension : nest.dimensions) open_counted(dimension);
  print_iteration(nest);
  for (size_t i = 0; i < nest.dimensions.size(); i++) close();
}

/* No division, unless there are more dimensions than a grid has. */
void Printer::print_grid(const Nest &nest) {
  const std::vector<size_t> &axes = nest.loop.axes;
  std::vector<size_t> rest(axes.begin() + 2, axes.end());
  auto open_axis = [&](const char *macro, const std::vector<size_t> &dimensions) {
    std::string counter = fresh("k");
    open(std::string(macro) + "(" + counter + ", " + text.of(nest.product(dimensions)) + ")");
    set_indices(nest, dimensions, text.term(Type::I64, counter));
  };
  if (!rest.empty()) open_axis("OACC_EACH_Z", rest);
  open_axis("OACC_EACH_X", {axes[0]});
  open_axis(is_straight(nest.loop.body) ? "OACC_EACH_Y_UNROLLED" : "OACC_EACH_Y", {axes[1]});
  print_iteration(nest);
  for (int i = rest.empty() ? 2 : 3; i > 0; i--) close();
}

void Printer::print_strided(const Nest &nest) {
  const Loop &loop = nest.loop;
  std::string counter = fresh("k");
  /* Without a reduction there is a thread for each iteration, and unrolling only costs registers.
   */
  bool repeats = !loop.over_gangs || !loop.reductions.empty();
  line(repeats && is_straight(loop.body) ? "OACC_UNROLLED" : "OACC_ROLLED");
  open(std::string("OACC_EACH_") +
       (!loop.over_gangs  ? "LANE("
        : loop.over_lanes ? "THREAD("
                          : "GANG(") +
       counter + ", " + text.of(nest.product(nest.innermost_first)) + ")");
  set_indices(nest, nest.innermost_first, text.term(Type::I64, counter));
  print_iteration(nest);
  close();
}

/* For gang(static:), and for code that asks which gang, worker and lane an iteration belongs to. */
void Printer::print_chunked(const Nest &nest) {
  const Loop &loop = nest.loop;
  Value one = wide(1), total = constant("total", nest.product(nest.innermost_first));
  Value lanes = loop.levels & Vector ? text.term(Type::I64, "(i64)OACC_VECTOR_LENGTH") : one;
  Value workers = loop.levels & Worker ? text.term(Type::I64, "(i64)OACC_NUM_WORKERS") : one;
  Value gang = loop.over_gangs ? text.term(Type::I64, "(i64)context->gang") : wide(0);
  Value gangs = loop.over_gangs ? text.term(Type::I64, "(i64)context->gangs") : one;
  Value width = binary(Op::Multiply, workers, lanes), all = binary(Op::Multiply, gangs, width);
  Value rounds = binary(Op::Divide, binary(Op::Add, total, binary(Op::Subtract, all, one)), all);
  if (loop.chunk) rounds = binary(Op::Max, loop.chunk, one);
  Value chunk = constant("chunk", binary(Op::Multiply, rounds, width));
  std::string start = fresh("start"), counter = fresh("k");
  open("for (i64 " + start + " = " + text.of(binary(Op::Multiply, gang, chunk)) + "; " + start +
       " < " + text.of(total) + "; " + start +
       " += " + text.of(binary(Op::Multiply, gangs, chunk)) + ")");
  Value end = binary(Op::Min, binary(Op::Add, text.term(Type::I64, start), chunk), total);
  open("for (i64 " + counter + " = " + start + (loop.over_lanes ? " + context->lane; " : "; ") +
       counter + " < " + text.of(end) + "; " + counter +
       (loop.over_lanes ? " += context->lanes)" : "++)"));
  Value number = text.term(Type::I64, counter);
  if (loop.levels & Worker)
    line("context->worker = " +
         text.of(binary(Op::Remainder, binary(Op::Divide, number, lanes), workers)) + ";");
  if (loop.levels & Vector)
    line("context->vector = " + text.of(binary(Op::Remainder, number, lanes)) + ";");
  set_indices(nest, nest.innermost_first, number);
  print_iteration(nest);
  close();
  close();
  if (loop.levels & Worker) line("context->worker = 0;");
  if (loop.levels & Vector) line("context->vector = 0;");
}

/* On the host a gang takes one contiguous run, row by row, in a loop that vectorises. */
void Printer::print_rows(const Nest &nest) {
  const Loop &loop = nest.loop;
  std::vector<size_t> outer = loop.axes.empty() ? nest.innermost_first : loop.axes;
  Value total = constant("total", nest.product(outer)), first = wide(0), end = total;
  size_t inner = outer[0];
  outer.erase(outer.begin());
  if (loop.over_gangs) {
    first = constant("first", apply(Type::I64, "OACC_SHARE", {total, integer(Type::I32, 0)}));
    end = constant("end", apply(Type::I64, "OACC_SHARE", {total, integer(Type::I32, 1)}));
  }
  std::string counter = fresh("k");
  if (!outer.empty()) {
    Value number = text.term(Type::I64, counter), length = nest.counts[inner];
    open("for (i64 " + counter + " = " + text.of(first) + "; " + counter + " < " + text.of(end) +
         ";)");
    set_indices(nest, outer, binary(Op::Divide, number, length));
    first = constant("first", binary(Op::Remainder, number, length));
    end = constant(
        "end", binary(Op::Min, binary(Op::Add, first, binary(Op::Subtract, end, number)), length));
    line(counter + " += " + text.of(binary(Op::Subtract, end, first)) + ";");
  }
  Dimension run = nest.dimensions[inner];
  Value from = constant("from", index_at(run, first));
  run.bound = constant("to", index_at(run, end));
  run.lower = from;
  run.compare = run.compare <= Op::LessEqual ? Op::Less : Op::Greater;
  open("if (" + text.of(binary(Op::Less, first, end)) + ")");
  if (std::string pragma = simd_pragma(loop, text); !pragma.empty()) line(pragma);
  open_counted(run);
  print_iteration(nest);
  close();
  close();
  if (!outer.empty()) close();
}

void Printer::print_partitioned(const Nest &nest) {
  const Loop &loop = nest.loop;
  if (loop.guard) open("if (" + text.of(loop.guard) + ")");
  if (loop.chunk || unit.asks_position)
    print_chunked(nest);
  else if (processor == Processor::Host)
    print_rows(nest);
  else if (!loop.axes.empty())
    print_grid(nest);
  else if (loop.over_gangs || loop.over_lanes)
    print_strided(nest);
  else
    print_sequential(nest);
  if (!loop.guard) return;
  close();
  open(std::string("else if (") + (loop.over_gangs ? "context->gang == 0" : "1") +
       (loop.over_lanes ? " && context->lane == 0)" : ")"));
  for (const Dimension &dimension : nest.dimensions) {
    line("OACC_ROLLED");
    open_counted(dimension);
  }
  print_iteration(nest);
  for (size_t i = 0; i <= nest.dimensions.size(); i++) close();
}

void Printer::print_loop(const Loop &loop) {
  Nest nest{loop, loop.dimensions, {}, std::vector<size_t>(loop.dimensions.size()), ""};
  std::iota(nest.innermost_first.rbegin(), nest.innermost_first.rend(), 0);
  bool splits = together && loop.over_lanes, stores = false, loads = false;
  for (const Access &access : accesses_in(loop.body)) (access.writes ? stores : loads) = true;
  stores |= find_opaque_call(loop.body) != nullptr;
  if (!splits) settle();
  if (splits && (stores || has_stored)) barrier();
  line("/* line " + std::to_string(loop.position.line) + " */");
  open("");
  for (Dimension &dimension : nest.dimensions) {
    for (Value *value : {&dimension.lower, &dimension.bound, &dimension.step})
      *value = constant("bound", *value);
    if (loop.levels) nest.counts.push_back(constant("count", trip_count(dimension)));
  }
  for (const Reduction &reduction : loop.reductions)
    line(text.name(reduction.partial) + " = " + text.of(identity(reduction)) + ";");

  bool own_stack = splits && (uses_stack(loop.body) || find_opaque_call(loop.body));
  if (own_stack) line("OACC_ENTER_LANE();");
  if (uses_stack(loop.body))
    line("const ptr " + (nest.stack_mark = fresh("mark")) + " = context->top;");
  bool may_stop =
      any_statement(loop.body, [](const Stmt &stmt) { return stmt.kind == Stmt::Stop; });
  std::string outer_leave = leave, end = splits && may_stop ? fresh("stopped") : "";
  if (!end.empty()) leave = "goto " + end + ";";
  if (splits) together = false;
  loop.levels ? print_partitioned(nest) : print_sequential(nest);
  together |= splits;
  leave = outer_leave;
  if (!end.empty()) line(end + ":;");
  if (!nest.stack_mark.empty()) line("context->top = " + nest.stack_mark + ";");
  if (own_stack) line("OACC_LEAVE_LANE();");
  close();

  if (splits) {
    has_stored |= stores;
    has_loaded |= loads;
  }
  for (const Reduction &reduction : loop.reductions) {
    if (splits) reduce_over_lanes(reduction);
    print_statement(accumulate(reduction, value_of(reduction.partial)));
  }
}

} // namespace oacc
