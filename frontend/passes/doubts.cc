/* One thread runs a loop whose test at run time fails, with all the loops inside it.  That suits a
   test of strides, which hardly fails.  But a(i, j, k) = a(i, j, k - step) may well be a sweep,
   whose planes should still be parallel. */
#include "passes/forms.h"
#include <utility>

namespace oacc {
namespace {

/* Whether any loop in it is parallel even if pointers overlap. */
bool has_parallel_loop(const Body &body) {
  return any_statement(body, [](const Stmt &stmt) {
    return stmt.loop && stmt.loop->parallel && stmt.loop->doubt != Loop::OfPointers;
  });
}

Value take_guard(Loop &loop) {
  loop.doubt = Loop::Sure;
  return std::exchange(loop.guard, nullptr);
}

void split(Stmt &stmt) {
  Stmt in_order = second_form(stmt);
  take_guard(*in_order.loop);
  in_order.loop->parallel = false;
  Value test = take_guard(*stmt.loop);
  stmt = placed_at(stmt.position, when(test, {stmt}, {in_order}));
}

void split_outermost(Job &job, Body &body) {
  for (Stmt &stmt : body) {
    if (!stmt.loop || !stmt.loop->parallel) {
      each_body(stmt, [&](Body &inner) { split_outermost(job, inner); });
    } else if (stmt.loop->doubt && stmt.loop->reductions.empty() &&
               has_parallel_loop(stmt.loop->body)) {
      job.unit.remarks.push_back({stmt.position, "if a test at run time shows that its subscripts "
                                                 "overlap, only the loops inside are parallel"});
      split(stmt);
    }
  }
}

} // namespace

void split_doubtful_loops(Job &job) {
  if (job.is_kernels()) split_outermost(job, job.body);
}

} // namespace oacc
