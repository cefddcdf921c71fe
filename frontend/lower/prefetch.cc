#include "lower/prefetch.h"
#include "lower/spaces.h"

namespace oacc {
namespace {

constexpr int fewest_waits = 3;        /* that are worth saving */
constexpr size_t most_prefetches = 96; /* at the start of one run */
constexpr int largest_address = 200;   /* parts */

/* Some assignments and stores in a row. */
class Run {
public:
  std::vector<Value> wanted;
  int waits = 0; /* how often a new load follows a store */

  explicit Run(const std::function<bool(Value)> &test) : stays_behind_stores(test) {}

  void add(const Step &step) {
    if (step.kind == Step::Comment) return;
    for (const Access &access : loads_in(step.values.back()))
      if (!access.conditional) add_load(access.address);
    if (step.kind == Step::Assign) {
      Value value = at_start(step.values[0]);
      assigned[step.var] = value;
    } else if (step.values[0]->op == Op::Load) {
      touched.insert(at_start(step.values[0]->operands[0]));
      has_stored = follows_store = true;
    }
  }

private:
  const std::function<bool(Value)> &stays_behind_stores;
  VarMap<Value> assigned;
  std::set<Value> touched;
  bool has_stored = false, follows_store = false;

  /* In terms of the registers as they were before the run; null if that would take a load. */
  Value at_start(Value value) const {
    if (has_load(value) || is_real(value->type)) return nullptr;
    bool is_known = true;
    value = rewrite(value, [&](Value part) {
      auto found = part->op == Op::Read ? assigned.find(part->var) : assigned.end();
      if (found == assigned.end()) return part;
      is_known &= found->second != nullptr;
      return found->second ? found->second : part;
    });
    return is_known && value->size <= largest_address ? value : nullptr;
  }

  void add_load(Value address) {
    Value early = stays_behind_stores(address) ? at_start(address) : nullptr;
    if (!early || !touched.insert(early).second || !has_stored) return;
    wanted.push_back(early);
    waits += follows_store;
    follows_store = false;
  }
};

struct Prefetcher {
  std::function<bool(Value)> stays_behind_stores;
  VarSet sweeping; /* the indices of sequential loops inside a loop over lanes */

  void note_sweeps(Body &body) {
    each_loop(body, [&](Loop &loop) {
      if (!loop.over_lanes || loop.is_for_each_lane) return;
      each_loop(loop.body, [&](Loop &inner) {
        for (const Dimension &dimension : inner.dimensions) sweeping.insert(dimension.index);
      });
    });
  }

  /* Its counter is the index, or its body starts by setting that. */
  bool is_sweep(const Step &step) const {
    return step.kind == Step::For &&
           (sweeping.count(step.var) ||
            (!step.body.empty() && step.body[0].var && sweeping.count(step.body[0].var)));
  }

  void add_to(Code &, bool is_in_sweep);
};

void Prefetcher::add_to(Code &code, bool is_in_sweep) {
  Code result;
  for (size_t start = 0, end = 0; start < code.size(); start = end) {
    Run run(stays_behind_stores);
    while (is_in_sweep && end < code.size() && is_straight(code[end]) &&
           run.wanted.size() < most_prefetches)
      run.add(code[end++]);
    for (size_t i = 0; run.waits >= fewest_waits && i < run.wanted.size(); i++) {
      result.push_back(make_step(Step::Call, nullptr, {run.wanted[i]}));
      result.back().text = "OACC_PREFETCH";
    }
    if (end == start) {
      Step &step = code[end++];
      add_to(step.body, is_in_sweep || is_sweep(step));
      add_to(step.otherwise, is_in_sweep);
    }
    std::move(code.begin() + long(start), code.begin() + long(end), std::back_inserter(result));
  }
  code = std::move(result);
}

} // namespace

void add_prefetches(Function &function) {
  Prefetcher prefetcher;
  prefetcher.note_sweeps(function.source);
  if (prefetcher.sweeping.empty()) return;
  Spaces spaces(function);
  Roots roots(function.source);
  VarSet written = roots.written_in(function.source);
  prefetcher.stays_behind_stores = [&](Value address) {
    Var *root = roots.root(address);
    bool is_unchanging = root && root->restricted && !written.count(root);
    return !is_unchanging && spaces.is_in_device_memory(address);
  };
  prefetcher.add_to(function.code, false);
}

} // namespace oacc
