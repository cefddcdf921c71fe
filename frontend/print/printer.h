/* Prints one kernel or routine, for GPUs or for the host's cores.

   On a GPU a gang is a work-group.  Outside the loops over lanes, all its lanes run the same code
   and hold the same values in their registers, and the first of them makes each store and call,
   between barriers.  On the host a gang is one thread, with one lane. */
#ifndef OACC_PRINT_PRINTER_H
#define OACC_PRINT_PRINTER_H
#include "ir/unit.h"
#include "print/text.h"

namespace oacc {

enum class Processor { Gpu, Host };

std::string print_kernel(const Unit &, const Region &, const Kernel &, const std::string &name,
                         Processor);
std::string print_routine(const Unit &, const Routine &, Processor);
std::string print_prototype(const Routine &);
/* The bytes that each gang leaves for the last one. */
int64_t partial_size(const Kernel &);
/* What a Stop passes to the runtime to name its message. */
uint32_t stop_key(const Stmt &);

/* Shared by function.cc, statements.cc and loops.cc. */
class Printer {
public:
  Printer(const Unit &, const Body &whole, Processor, bool is_kernel, bool has_lanes);
  void print_body(const Body &);
  void declare_variables(const Body &whole);
  void finish_kernel(const Kernel &);

  void line(const std::string &);
  void open(const std::string &header);
  void close(const std::string &footer = "}");

  Text text;
  std::string output;
  std::string leave; /* the statement that gives up on the function, or on a lane's loop */
  bool restores_stack = false;

private:
  const Unit &unit;
  Processor processor;
  bool together;           /* all lanes run this code */
  bool has_loaded = false; /* since the last barrier */
  bool has_stored = false; /* likewise */
  int depth = 0, serial = 0;
  std::map<int, std::string> labels;

  void print_statement(const Stmt &);
  void print_call(const Stmt &);
  std::string call_text(const Stmt &);
  void by_first_lane(const std::string &statement);
  void barrier();
  void before_reading(const std::vector<Value> &);
  void settle();
  const std::string &label_name(int);
  std::string fresh(const char *stem);
  Value constant(const char *stem, Value);
  void reduce_over_lanes(const Reduction &);

  /* loops.cc */
  struct Nest;
  void print_loop(const Loop &);
  void print_iteration(const Nest &);
  void print_sequential(const Nest &);
  void print_partitioned(const Nest &);
  void print_grid(const Nest &);
  void print_strided(const Nest &);
  void print_chunked(const Nest &);
  void print_rows(const Nest &);
  void open_counted(const Dimension &);
  void set_indices(const Nest &, const std::vector<size_t> &fastest_first, Value number);
};

bool uses_stack(const Body &);

} // namespace oacc
#endif
