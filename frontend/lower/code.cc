#include "lower/code.h"

namespace oacc {
namespace {

// clang-format off
const FactRow facts[] = {
    {"context->gang",                Type::I32,     Scope::Gang},
    {"context->gangs",               Type::I32,     Scope::Gang},
    {"context->lane",                Type::I32,     Scope::Lane},
    {"context->lanes",               Type::I32,     Scope::Gang},
    {"context->worker",              Type::I32,     Scope::Worker},
    {"context->workers",             Type::I32,     Scope::Gang},
    {"context->vector_lane",         Type::I32,     Scope::Lane},
    {"context->vector_length",       Type::I32,     Scope::Gang},
    {"OACC_GANG_AT(x)",              Type::U32,     Scope::Gang},
    {"OACC_GANG_AT(y)",              Type::U32,     Scope::Gang},
    {"OACC_GANG_AT(z)",              Type::U32,     Scope::Gang},
    {"OACC_GANGS_AT(x)",             Type::U32,     Scope::Gang},
    {"OACC_GANGS_AT(y)",             Type::U32,     Scope::Gang},
    {"OACC_GANGS_AT(z)",             Type::U32,     Scope::Gang},
    {"OACC_LANE_AT(x)",              Type::U32,     Scope::Lane},
    {"OACC_LANE_AT(y)",              Type::U32,     Scope::Lane},
    {"OACC_LANE_AT(z)",              Type::U32,     Scope::Lane},
    {"OACC_LANES_AT(x)",             Type::U32,     Scope::Gang},
    {"OACC_LANES_AT(y)",             Type::U32,     Scope::Gang},
    {"OACC_LANES_AT(z)",             Type::U32,     Scope::Gang},
    {"context->launch.rows",         Type::U32,     Scope::Gang},
    {"OACC_WARP",                    Type::I32,     Scope::Gang},
    {"OACC_HAS_HEAP",                Type::I32,     Scope::Gang},
    {"context->launch.gang_stack",   Type::U64,     Scope::Gang},
    {"context->launch.worker_stack", Type::U64,     Scope::Gang},
    {"context->launch.lane_stack",   Type::U64,     Scope::Gang},
    {"context->top",                 Type::Pointer, Scope::Gang},
    {"context->limit",               Type::Pointer, Scope::Gang},
    {"context",                      Type::Pointer, Scope::Gang}};
// clang-format on
static_assert(std::size(facts) == size_t(Fact::Count));

/* Their ids follow each other. */
const std::vector<Var *> &fact_variables() {
  static const std::vector<Var *> all = [] {
    std::vector<Var *> made;
    for (const FactRow &row : facts) made.push_back(new_register(row.spelling, row.type));
    return made;
  }();
  return all;
}

} // namespace

Var *variable_of(Fact fact) { return fact_variables()[size_t(fact)]; }

const FactRow *find_fact(const Var *var) {
  size_t index = size_t(var->id - fact_variables()[0]->id);
  return index < std::size(facts) ? &facts[index] : nullptr;
}

Step make_step(Step::Kind kind, Var *var, std::vector<Value> values) {
  Step step{};
  step.kind = kind;
  step.var = var;
  step.values = std::move(values);
  return step;
}

bool is_straight(const Step &step) {
  return step.kind == Step::Assign || step.kind == Step::Store || step.kind == Step::Comment;
}

void each_step(const Code &code, const std::function<void(const Step &)> &visit) {
  for (const Step &step : code) {
    visit(step);
    each_step(step.body, visit);
    each_step(step.otherwise, visit);
  }
}

} // namespace oacc
