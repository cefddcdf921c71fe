/* Reads a directive's tokens by the tables of the grammar. */
#include "directives/grammar.h"
#include <algorithm>
#include <cctype>

namespace oacc::directives {
namespace {

constexpr char token_separator = '\x1f';

template <class Rows> std::vector<std::string> names_in(const Rows &rows) {
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const auto &row : rows) names.emplace_back(row.name);
  return names;
}

/* "acc_device_nvidia" and "NVIDIA" are "nvidia". */
std::string device_word(const std::string &token) {
  static const std::string prefix = "acc_device_";
  std::string word = lower_case(token);
  return word.rfind(prefix, 0) == 0 ? word.substr(prefix.size()) : word;
}

/* Tokens from `first` up to `end`. */
struct Span {
  size_t first, end;
  bool empty() const { return first >= end; }
  size_t size() const { return end - first; }
};

class Parser {
public:
  Parser(const std::vector<std::string> &all, Language in) : tokens(all), language(in) {}

  Parsed run() {
    if (match_brackets()) read_construct();
    while (!result.error && !directive.is_end && next < tokens.size()) read_clause();
    if (!result.error && next < tokens.size()) fail(next, "an end directive takes no clauses");
    if (!result.error) check_whole();
    return std::move(result);
  }

private:
  const std::vector<std::string> &tokens;
  Language language;
  Parsed result;
  Directive &directive = result.directive;
  std::vector<size_t> partner; /* of each bracket */
  size_t next = 0;
  std::vector<std::string> device_types, mentioned;

  void fail(size_t token, const std::string &text, std::vector<std::string> words = {}) {
    if (!result.error) result.error = Complaint{token, text, std::move(words)};
  }

  std::string word(size_t at) const {
    if (at >= tokens.size()) return "";
    return language == Language::Fortran ? lower_case(tokens[at]) : tokens[at];
  }

  bool accept(const char *wanted) {
    bool found = word(next) == wanted;
    next += found;
    return found;
  }

  bool match_brackets() {
    static const std::string opening = "([{", closing = ")]}";
    std::vector<size_t> open;
    partner.resize(tokens.size());
    for (size_t at = 0; at < tokens.size() && !result.error; at++) {
      partner[at] = at;
      if (tokens[at].size() != 1) continue;
      if (opening.find(tokens[at]) != std::string::npos) open.push_back(at);
      size_t kind = closing.find(tokens[at]);
      if (kind == std::string::npos) continue;
      if (open.empty() || tokens[open.back()][0] != opening[kind]) {
        fail(at, "this '" + tokens[at] + "' closes nothing");
        break;
      }
      partner[partner[at] = open.back()] = at;
      open.pop_back();
    }
    if (!open.empty()) fail(open.back(), "this '" + tokens[open.back()] + "' is not closed");
    return !result.error;
  }

  /* The first MARK outside brackets, or the span's end.  The colon of `?:` is none. */
  size_t find(Span span, const char *mark) const {
    int choices = 0;
    for (size_t at = span.first; at < span.end; at = std::max(at, partner[at]) + 1) {
      if (tokens[at] == "?") choices++;
      if (tokens[at] == ":" && choices)
        choices--;
      else if (tokens[at] == mark)
        return at;
    }
    return span.end;
  }

  std::vector<Span> list(Span span) const {
    std::vector<Span> items;
    for (size_t comma = find(span, ",");; comma = find(span, ",")) {
      items.push_back({span.first, comma});
      if (comma == span.end) return items;
      span.first = comma + 1;
    }
  }

  /* Drops "KEY:" from the start of the span. */
  bool take_key(Span &span, const char *key) const {
    bool found = span.size() >= 2 && word(span.first) == key && tokens[span.first + 1] == ":";
    span.first += found ? 2 : 0;
    return found;
  }

  int add_operand(Operand::Role role, Span span) {
    if (span.empty())
      fail(span.first, role >= Operand::Integer ? "expected an expression" : "expected a variable");
    else if (size_t extra = std::min(find(span, ","), find(span, ":")); extra < span.end)
      fail(extra, "unexpected '" + tokens[extra] + "'");
    directive.operands.push_back({role, span.first, span.end});
    return int(directive.operands.size()) - 1;
  }

  std::optional<Span> parentheses() {
    if (word(next) != "(") return {};
    Span inside{next + 1, partner[next]};
    next = inside.end + 1;
    return inside;
  }

  void read_construct() {
    directive.is_end = language == Language::Fortran && accept("end");
    std::vector<std::string> names;
    for (const ConstructRow &row : construct_rows) {
      if (!row.is_extension) names.emplace_back(row.first_word);
      if (word(next) != row.first_word || (row.second_word && word(next + 1) != row.second_word))
        continue;
      next += row.second_word ? 2 : 1;
      if (row.is_extension && !directive.is_end)
        directive.extensions.push_back(
            {next - 1, "'" + word(next - 1) + "' in a directive's name", {}});
      directive.construct = row.construct;
      directive.has_loop = row.has_loop;
      if (!directive.is_end) return read_construct_arguments();
      if (!directive.has_body() && row.construct != Construct::Atomic)
        fail(next - 1, "'" + construct_name(directive) + "' has no end directive");
      return;
    }
    if (word(next) == "enter" || word(next) == "exit") fail(next + 1, "expected 'data'");
    if (next >= tokens.size()) fail(next, "expected the name of an OpenACC directive");
    fail(next, "'" + word(next) + "' is not an OpenACC directive", names);
  }

  /* Those of `wait` and `cache` become a clause. */
  void read_construct_arguments() {
    Construct construct = directive.construct;
    if (construct == Construct::Routine) return read_routine_names();
    if (construct == Construct::Compare && !parentheses()) fail(next, "expected '('");
    if (construct != Construct::Wait && construct != Construct::Cache) return;
    Clause clause;
    clause.token = next - 1;
    clause.kind = construct == Construct::Wait ? ClauseKind::Wait : ClauseKind::Cache;
    std::optional<Span> inside = parentheses();
    if (construct == Construct::Wait && inside) read_queues(clause, *inside);
    if (construct == Construct::Cache && !inside) fail(next, "expected '('");
    if (construct == Construct::Cache && inside)
      read_variables(clause, read_modifiers(clause, *inside, ReadOnly));
    directive.clauses.push_back(clause);
  }

  void read_routine_names() {
    std::optional<Span> inside = parentheses();
    for (Span item : inside ? list(*inside) : std::vector<Span>()) {
      if (item.empty() || !is_name(tokens[item.end - 1]))
        return fail(item.first, "expected the name of a procedure");
      if (directive.names.size() == 1)
        directive.extensions.push_back({item.first, "a second name in 'routine'", {}});
      directive.names.push_back(word(item.end - 1));
    }
  }

  const ClauseRow *find_row() {
    unsigned here = on(directive.construct) | (directive.has_loop ? on(Construct::Loop) : 0);
    std::vector<std::string> names;
    bool exists = false;
    for (const ClauseRow &row : clause_rows) {
      bool is_allowed = (row.constructs | row.beyond_standard) & here;
      if (is_allowed) names.emplace_back(row.name);
      if (word(next) != row.name) continue;
      exists = true;
      if (!is_allowed) continue;
      if (!(row.constructs & here))
        directive.extensions.push_back(
            {next, "'" + word(next) + "' on '" + construct_name(directive) + "'", {}});
      return &row;
    }
    if (!directive.has_loop && directive.is_compute()) names.emplace_back("loop");
    fail(next, "'" + word(next) + "' is not a clause of '" + construct_name(directive) + "'",
         exists ? std::vector<std::string>() : names);
    return nullptr;
  }

  void read_clause() {
    if (accept(",")) return;
    if (next + 1 == tokens.size() && accept(";"))
      return directive.extensions.push_back({next - 1, "a ';' after a directive", {}});
    const ClauseRow *row = find_row();
    if (!row) return;
    Clause clause;
    clause.kind = row->kind;
    clause.token = next++;
    if (row->flags & PerDevice) clause.device_types = device_types;
    for (const Clause &other : directive.clauses)
      if (other.kind == clause.kind && other.device_types == clause.device_types &&
          !(row->flags & Repeats))
        fail(clause.token, "'" + word(clause.token) + "' repeats an earlier clause");
    if (row->syntax == Syntax::Nothing)
      clause.words = {row->name};
    else if (std::optional<Span> inside = parentheses())
      read_arguments(clause, *row, *inside);
    else if (!(row->flags & BareToo))
      fail(next, "expected '(' after '" + word(clause.token) + "'");
    if (clause.kind == ClauseKind::DeviceType) device_types = clause.words;
    directive.clauses.push_back(clause);
  }

  void read_arguments(Clause &clause, const ClauseRow &row, Span inside) {
    if (row.modifiers || row.syntax == Syntax::Variables)
      inside = read_modifiers(clause, inside, row.modifiers);
    switch (row.syntax) {
    case Syntax::Reduction:
      inside = read_combiner(clause, inside);
      [[fallthrough]];
    case Syntax::Variables:
      return read_variables(clause, inside);
    case Syntax::Length:
      take_key(inside, row.kind == ClauseKind::Vector ? "length" : "num");
      [[fallthrough]];
    case Syntax::Integer:
      return clause.arguments.push_back(add_operand(Operand::Integer, inside));
    case Syntax::Condition:
      if (language == Language::Fortran) read_allocation_tests(inside);
      return clause.arguments.push_back(add_operand(Operand::Condition, inside));
    case Syntax::Queues:
      return read_queues(clause, inside);
    case Syntax::Gang:
      return read_gang(clause, inside);
    case Syntax::Word:
    case Syntax::Words:
      return read_words(clause, inside);
    default:
      for (Span item : list(inside))
        clause.arguments.push_back(
            row.syntax == Syntax::Sizes ? size_operand(item) : add_operand(Operand::Integer, item));
    }
  }

  /* NVIDIA lets `allocated` ask of a member that is a pointer.  gfortran does not, so the member is
     an operand of its own. */
  void read_allocation_tests(Span span) {
    for (size_t at = span.first; at + 1 < span.end; at++) {
      if (word(at) != "allocated" || tokens[at + 1] != "(" || tokens[at - 1] == "%") continue;
      Span inside{at + 2, partner[at + 1]};
      if (find(inside, "%") < inside.end && find(inside, "=") == inside.end)
        add_operand(Operand::Object, inside);
      at = inside.end;
    }
  }

  int size_operand(Span span) {
    bool is_open = span.size() == 1 && tokens[span.first] == "*";
    return is_open ? no_operand : add_operand(Operand::Integer, span);
  }

  Span read_modifiers(Clause &clause, Span span, unsigned allowed) {
    size_t colon = find(span, ":");
    if (colon == span.end) return span;
    for (Span item : list({span.first, colon})) {
      unsigned bits = 0;
      for (const auto &spelling : modifier_spellings)
        if (item.size() == 1 && word(item.first) == spelling.name) bits = spelling.value & allowed;
      if (!bits)
        fail(item.first,
             "'" + word(item.first) + "' is not a modifier of '" + word(clause.token) + "'",
             names_in(modifier_spellings));
      clause.modifiers |= bits;
    }
    return {colon + 1, span.end};
  }

  Span read_combiner(Clause &clause, Span span) {
    for (const auto &spelling : combiner_spellings(language)) {
      if (!take_key(span, spelling.name)) continue;
      clause.combiner = spelling.value;
      return span;
    }
    fail(span.first, "expected a reduction's operator and ':'",
         names_in(combiner_spellings(language)));
    return span;
  }

  void read_queues(Clause &clause, Span span) {
    if (take_key(span, "devnum")) {
      size_t colon = find(span, ":");
      if (colon == span.end) return fail(colon, "expected ':' and the queues");
      clause.device_number = add_operand(Operand::Integer, {span.first, colon});
      span.first = colon + 1;
    }
    take_key(span, "queues");
    for (Span item : list(span)) clause.arguments.push_back(add_operand(Operand::Integer, item));
  }

  void read_gang(Clause &clause, Span span) {
    for (Span item : list(span)) {
      if (take_key(item, "static")) {
        clause.chunk = size_operand(item);
        clause.is_static = true;
      } else if (take_key(item, "dim")) {
        clause.dimension = add_operand(Operand::Integer, item);
      } else {
        take_key(item, "num");
        clause.arguments.push_back(add_operand(Operand::Integer, item));
      }
    }
  }

  void read_words(Clause &clause, Span span) {
    for (Span item : list(span)) {
      if (item.size() != 1) return fail(item.first, "expected one name");
      bool is_device = clause.kind == ClauseKind::DeviceType;
      bool is_text = tokens[item.first][0] == '"' || tokens[item.first][0] == '\'';
      clause.words.push_back(is_device ? device_word(tokens[item.first])
                             : is_text ? tokens[item.first]
                                       : word(item.first));
    }
    if (clause.kind != ClauseKind::DeviceType && clause.words.size() > 1)
      fail(span.first + 1, "expected ')'");
    if (clause.kind == ClauseKind::Default && clause.words[0] != "none" &&
        clause.words[0] != "present")
      fail(span.first, "expected 'none' or 'present'", {"none", "present"});
  }

  void read_variables(Clause &clause, Span span) {
    for (Span item : list(span)) {
      Variable variable;
      for (size_t at = item.first; at < item.end; at++) variable.text += tokens[at];
      if (item.empty()) return fail(item.first, "expected a variable");
      language == Language::C
          ? read_c_variable(variable, item, clause.kind == ClauseKind::Reduction)
          : read_fortran_variable(variable, item);
      clause.variables.push_back(variable);
    }
  }

  void read_fortran_variable(Variable &variable, Span span) {
    variable.is_common_block =
        span.size() == 3 && tokens[span.first] == "/" && tokens[span.end - 1] == "/";
    if (variable.is_common_block) span = {span.first + 1, span.end - 1};
    if (!is_name(tokens[span.first])) return fail(span.first, "expected a variable");
    for (size_t at = span.first; at < span.end; at = std::max(at, partner[at]) + 1)
      if (tokens[at] == "(" && partner[at] + 1 < span.end &&
          find({at + 1, partner[at]}, ":") < partner[at])
        fail(at, "a section must come last: name the members of each element in a loop");
    bool has_subscripts = tokens[span.end - 1] == ")";
    Span object = {span.first, has_subscripts ? partner[span.end - 1] : span.end};
    if (object.size() > 2 && tokens[object.end - 2] == "%")
      variable.member = lower_case(tokens[object.end - 1]);
    variable.object = add_operand(Operand::Object, object);
    if (has_subscripts) variable.section = add_operand(Operand::Section, span);
  }

  /* The ranges start at the first of the last brackets that has a colon.  If none has, the last is
     a range too, unless an element counts as a variable of its own. */
  void read_c_variable(Variable &variable, Span span, bool takes_elements) {
    size_t start = span.end;
    for (size_t end = span.end; end > span.first && tokens[end - 1] == "]"; end = partner[end - 1])
      if ((end == span.end && !takes_elements) ||
          find({partner[end - 1] + 1, end - 1}, ":") < end - 1)
        start = partner[end - 1];
    for (size_t at = span.first; at < start; at++)
      if (tokens[at] == "[" && find({at + 1, partner[at]}, ":") < partner[at])
        fail(at, "a section must come last: name the members of each element in a loop");
    bool is_value =
        start > span.first && (tokens[start - 1] == "this" || ends_in_call(span, start) ||
                               (start < span.end && is_computed({span.first, start})));
    variable.object =
        add_operand(is_value ? Operand::Pointer : Operand::Object, {span.first, start});
    for (size_t open = start; open < span.end; open = partner[open] + 1) {
      size_t close = partner[open], colon = find({open + 1, close}, ":");
      Range range;
      range.is_element = colon == close;
      if (range.is_element || colon > open + 1)
        range.lower = add_operand(Operand::Integer, {open + 1, colon});
      if (colon + 1 < close) range.length = add_operand(Operand::Integer, {colon + 1, close});
      variable.ranges.push_back(range);
    }
  }

  bool ends_in_call(Span span, size_t end) const {
    return end < span.end && tokens[end - 1] == ")" && partner[end - 1] > span.first;
  }

  /* Whether it is a cast, an address or a sum in parentheses, none of which is an object. */
  bool is_computed(Span span) const {
    if (tokens[span.first] != "(" || partner[span.first] != span.end - 1) return false;
    Span inner = {span.first + 1, span.end - 1};
    if (tokens[inner.first] == "&" || find(inner, "+") < inner.end || find(inner, "-") < inner.end)
      return true;
    if (tokens[inner.first] != "(") return false;
    const std::string &after = tokens[partner[inner.first] + 1];
    return after == ")" ? is_computed(inner) : after != "[" && after != "." && after != "->";
  }

  void refuse_together(ClauseKind first, ClauseKind second) {
    for (const Clause &a : directive.clauses)
      for (const Clause &b : directive.clauses)
        if (a.kind == first && b.kind == second && a.device_types == b.device_types)
          fail(std::max(a.token, b.token),
               "'" + word(a.token) + "' and '" + word(b.token) + "' exclude each other");
  }

  void check_whole() {
    using K = ClauseKind;
    for (K other : {K::Independent, K::Auto, K::Gang, K::Worker, K::Vector})
      refuse_together(K::Seq, other);
    refuse_together(K::Auto, K::Independent);
    if (directive.construct == Construct::Routine)
      for (auto [first, second] :
           {std::pair{K::Gang, K::Worker}, {K::Gang, K::Vector}, {K::Worker, K::Vector}})
        refuse_together(first, second);
    bool has_variables = false;
    for (const Clause &clause : directive.clauses) {
      has_variables |= !clause.variables.empty();
      check_clause(clause);
    }
    /* GCC lets `enter data` and `exit data` only queue or wait. */
    bool only_queues = directive.construct != Construct::Update &&
                       (directive.find(K::Async) || directive.find(K::Wait));
    unsigned needs_variables = on(Construct::EnterData) | on(Construct::ExitData) |
                               on(Construct::Update) | on(Construct::Declare) |
                               on(Construct::HostData);
    if (!directive.is_end && (needs_variables & on(directive.construct)) && !has_variables &&
        !only_queues)
      fail(0, "'" + construct_name(directive) + "' needs a clause that names data");
    if (directive.construct == Construct::Set && !directive.find(K::DeviceType) &&
        !directive.find(K::DeviceNumber) && !directive.find(K::DefaultAsync))
      fail(0, "'set' needs 'device_type', 'device_num' or 'default_async'");
  }

  /* Neither it nor a whole that it is a member of, nor a member of it, came before. */
  bool is_first_mention(const std::string &text) {
    std::string name = language == Language::Fortran ? lower_case(text) : text;
    auto is_member = [](const std::string &part, const std::string &whole) {
      bool may_be_target = part.back() == ']'; /* of a pointer in C, which is no member */
      return part.rfind(whole + "%", 0) == 0 || (part.rfind(whole + ".", 0) == 0 && !may_be_target);
    };
    bool is_first = std::none_of(mentioned.begin(), mentioned.end(), [&](const std::string &other) {
      return other == name || is_member(other, name) || is_member(name, other);
    });
    mentioned.push_back(name);
    return is_first;
  }

  void check_clause(const Clause &clause) {
    constexpr size_t gang_dimensions = 3;
    if (clause.kind == ClauseKind::NumGangs && clause.arguments.size() > gang_dimensions)
      fail(clause.token, "'num_gangs' takes at most three sizes");
    for (const Variable &variable : clause.variables)
      if (clause.kind <= ClauseKind::UpdateDevice && clause.kind != ClauseKind::Attach &&
          clause.kind != ClauseKind::Detach && !is_first_mention(variable.text))
        directive.extensions.push_back({directive.operands[variable.object].first,
                                        "naming '" + variable.text + "' again",
                                        {}});
    if (clause.kind != ClauseKind::DeviceType || directive.construct < Construct::Init) return;
    std::vector<std::string> known = names_in(device_type_spellings);
    for (size_t i = 0; i < clause.words.size(); i++)
      if (std::find(known.begin(), known.end(), clause.words[i]) == known.end())
        fail(clause.token + 2 + 2 * i, "'" + clause.words[i] + "' is not a type of device", known);
  }
};

} // namespace

const Clause *Directive::find(ClauseKind kind, const std::string &device_type) const {
  auto names = [](const std::vector<std::string> &words, const std::string &word) {
    return std::find(words.begin(), words.end(), word) != words.end();
  };
  bool is_named = std::any_of(clauses.begin(), clauses.end(), [&](const Clause &clause) {
    return clause.kind == ClauseKind::DeviceType && names(clause.words, device_type);
  });
  const Clause *found = nullptr;
  for (const Clause &clause : clauses) {
    if (clause.kind != kind) continue;
    if (names(clause.device_types, is_named ? device_type : "*")) return &clause;
    if (clause.device_types.empty() && !found) found = &clause;
  }
  return found;
}

Parsed parse_directive(const std::vector<std::string> &tokens, Language language) {
  return Parser(tokens, language).run();
}

std::string join_tokens(const std::vector<std::string> &tokens) {
  std::string text;
  for (const std::string &token : tokens) text += token + token_separator;
  return text;
}

std::vector<std::string> split_tokens(const std::string &text) {
  std::vector<std::string> tokens;
  for (size_t at = 0, end; (end = text.find(token_separator, at)) != std::string::npos;
       at = end + 1)
    tokens.push_back(text.substr(at, end - at));
  return tokens;
}

bool is_name(const std::string &token) {
  auto first = static_cast<unsigned char>(token[0]);
  return std::isalpha(first) || first == '_' || first >= 0x80;
}

std::string lower_case(std::string text) {
  for (char &c : text)
    if (c >= 'A' && c <= 'Z') c = char(c - 'A' + 'a');
  return text;
}

} // namespace oacc::directives
