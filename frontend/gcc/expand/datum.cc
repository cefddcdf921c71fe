#include "gcc/expand/datum.h"
#include "gcc/expand/descriptors.h"
#include "gcc/expand/parameters.h"

namespace oacc::expand {
namespace {

struct Axis {
  tree count, pitch;
};

/* A section with gaps is described as Fortran would: see region/section.c. */
Extent describe(Code &code, tree start, tree element_size, const std::vector<Axis> &axes) {
  constexpr int rank_shift = 32;
  std::vector<tree> words = {start, size_zero_node, element_size,
                             size_int(axes.size() << rank_shift), size_one_node};
  for (const Axis &axis : axes) words.insert(words.end(), {axis.pitch, size_one_node, axis.count});
  tree descriptor = code.variable(build_array_type_nelts(sizetype, words.size()));
  for (size_t i = 0; i < words.size(); i++) code.assign(element(descriptor, int64_t(i)), words[i]);
  return {address(descriptor), size_int(SIZE_DESCRIBED_BY_SPAN)};
}

/* For a std::array or a std::span, the member that has or points at its elements. */
tree elements_of(tree object) {
  if (TREE_CODE(TREE_TYPE(object)) != RECORD_TYPE) return object;
  tree array = member(object, "_M_elems"), start = member(object, "_M_ptr");
  return array ? array : start && member(object, "_M_extent") ? start : object;
}

class SectionReader {
public:
  SectionReader(Code &before, const Marker &directive, const Variable &written, Datum &result)
      : code(before), marker(directive), variable(written), datum(result) {}

  /* CAST_TYPE, if given, is that of the pointer as the clause wrote it. */
  void run(bool is_guarded, tree cast_type) {
    tree elements = elements_of(datum.object);
    type = cast_type ? cast_type : TREE_TYPE(elements);
    if (POINTER_TYPE_P(type)) datum.object = target(elements);
    datum.guard = is_guarded ? both(datum.guard, is_reachable(datum.object)) : NULL_TREE;
    datum.is_section = true;
    datum.is_element = variable.ranges.size() == 1 && variable.ranges[0].is_element;
    read_block();
    datum.offset = offset;
    tree start = plus_bytes(address(datum.object), offset);
    datum.extent = {start, block_size()};
    if (axes.size() > 1 && next == variable.ranges.size())
      code.only_if(datum.guard, [&] { datum.extent = describe(code, start, element_size, axes); });
    while (next < variable.ranges.size()) {
      read_block();
      datum.rows.push_back({cast(ptr_type_node, offset), block_size()});
    }
  }

private:
  Code &code;
  const Marker &marker;
  const Variable &variable;
  Datum &datum;
  size_t next = 0;
  tree type = NULL_TREE, offset = NULL_TREE, element_size = size_one_node;
  std::vector<Axis> axes;

  tree value(int operand) {
    tree held = code.variable(ssizetype), given = marker.peek(operand);
    if (CONSTANT_CLASS_P(given)) return cast(ssizetype, given);
    code.assign(held, ssize_int(0));
    code.only_if(datum.guard, [&] { code.assign(held, given); });
    return held;
  }

  tree length(const Range &range, tree lower) {
    if (range.is_element) return ssize_int(1);
    if (range.length != no_operand) return value(range.length);
    tree domain = TREE_CODE(type) == ARRAY_TYPE ? TYPE_DOMAIN(type) : NULL_TREE;
    if (domain && TYPE_MAX_VALUE(domain))
      return fold_build2(
          PLUS_EXPR, ssizetype,
          fold_build2(MINUS_EXPR, ssizetype, cast(ssizetype, TYPE_MAX_VALUE(domain)), lower),
          ssize_int(1));
    error_at(marker.location(), "%qs needs a length, since the size of its array is not known",
             variable.text.c_str());
    return ssize_int(1);
  }

  /* The ranges up to the next pointer. */
  void read_block() {
    offset = size_zero_node;
    axes.clear();
    do {
      const Range &range = variable.ranges[next++];
      if (!POINTER_TYPE_P(type) && TREE_CODE(type) != ARRAY_TYPE) {
        next = variable.ranges.size();
        return error_at(marker.location(),
                        "%qs is a section of something that is neither an array nor a pointer",
                        variable.text.c_str());
      }
      tree lower = range.lower == no_operand ? ssize_int(0) : value(range.lower),
           count = length(range, lower);
      type = TREE_TYPE(type);
      element_size = TYPE_SIZE_UNIT(type) ? TYPE_SIZE_UNIT(type) : size_one_node;
      offset = fold_build2(PLUS_EXPR, sizetype, offset, in_bytes(lower, element_size));
      if (!range.is_element) axes.push_back({count, element_size});
    } while (next < variable.ranges.size() && !POINTER_TYPE_P(type));
    if (axes.size() == 1 && axes[0].pitch != element_size)
      axes.push_back({ssize_int(1), element_size});
  }

  /* From its first byte to its last. */
  tree block_size() const {
    if (axes.size() == 1) return in_bytes(axes[0].count, element_size);
    tree size = cast(sizetype, element_size);
    for (const Axis &axis : axes)
      size = fold_build2(
          PLUS_EXPR, sizetype, size,
          in_bytes(fold_build2(MINUS_EXPR, ssizetype, axis.count, ssize_int(1)), axis.pitch));
    return size;
  }
};

void read_fortran_section(Code &code, const Marker &marker, const Variable &variable,
                          Datum &datum) {
  if (is_descriptor(TREE_TYPE(datum.object)))
    datum.guard = both(datum.guard, is_set(data_address(datum.object)));
  tree section = marker.peek(variable.section);
  code.only_if(datum.guard, [&] { marker.operand(code, variable.section); });
  datum.is_section = true;
  datum.extent = {address(section), is_descriptor(TREE_TYPE(section))
                                        ? size_int(SIZE_DESCRIBED_BY_SPAN)
                                        : size_of(section)};
}

bool is_whole_array(const Datum &datum) {
  tree type = TREE_TYPE(datum.object);
  if (!datum.is_section) return TREE_CODE(type) == ARRAY_TYPE || is_descriptor(type);
  tree pointer = pointer_to(datum.object);
  return pointer && declared_size(pointer);
}

unsigned flags_of(const Clause &clause) {
  static const std::map<ClauseKind, unsigned> by_kind = {
      {ClauseKind::Copy, SLOT_TO | SLOT_FROM}, {ClauseKind::CopyIn, SLOT_TO},
      {ClauseKind::CopyOut, SLOT_FROM},        {ClauseKind::NoCreate, SLOT_NO_CREATE},
      {ClauseKind::Present, SLOT_PRESENT},     {ClauseKind::UpdateSelf, SLOT_FROM},
      {ClauseKind::UpdateDevice, SLOT_TO}};
  unsigned flags = by_kind.count(clause.kind) ? by_kind.at(clause.kind) : 0;
  for (auto [modifier, flag] : {std::pair{AlwaysIn, SLOT_ALWAYS_TO},
                                {AlwaysOut, SLOT_ALWAYS_FROM},
                                {Zero, SLOT_ZERO},
                                {Capture, SLOT_CAPTURE}})
    if (clause.modifiers & modifier) flags |= flag;
  return flags;
}

Datum read_datum(Code &code, const Marker &marker, const Variable &variable, tree enabled,
                 bool is_guarded) {
  tree object = NULL_TREE;
  code.only_if(enabled, [&] { object = marker.operand(code, variable.object); });
  /* A common block is mapped as one, since other units may divide it otherwise.  Those directives
     that may find its members mapped one by one take them so. */
  bool takes_members =
      marker.construct() <= Construct::Serial || marker.construct() == Construct::Update;
  if (variable.is_common_block && !takes_members && DECL_P(object) && DECL_HAS_VALUE_EXPR_P(object))
    object = root_of(DECL_VALUE_EXPR(object));
  tree cast_type = NULL_TREE;
  if (marker.directive().operands[variable.object].role == Operand::Pointer) {
    if (POINTER_TYPE_P(TREE_TYPE(object))) cast_type = TREE_TYPE(object);
    object = without_conversions(object);
    if (!POINTER_TYPE_P(TREE_TYPE(object)))
      error_at(marker.location(), "%qs is not a pointer", variable.text.c_str());
    else if (variable.ranges.empty())
      object = target(object);
    else if (!root_of(object))
      object = code.hold(object);
  }
  Datum datum = whole_datum(object, variable.text);
  datum.guard = both(enabled, datum.guard);
  if (variable.section != no_operand) read_fortran_section(code, marker, variable, datum);
  if (!variable.ranges.empty())
    SectionReader(code, marker, variable, datum).run(is_guarded, cast_type);
  if (tree size = variable.is_section() ? NULL_TREE : declared_size(object)) {
    datum = pointer_target(datum);
    datum.extent.size = size;
  }
  return datum;
}

} // namespace

Datum whole_datum(tree object, const std::string &name) {
  Datum datum;
  datum.name = name;
  datum.object = object;
  datum.guard = is_reachable(object);
  datum.extent = whole_extent(object);
  return datum;
}

Datum datum_of(Code &code, const Marker &marker, const Variable &variable, tree enabled) {
  return read_datum(code, marker, variable, enabled, true);
}

Datum datum_in_region(Code &code, const Marker &marker, const Variable &variable) {
  return read_datum(code, marker, variable, NULL_TREE, false);
}

Datum pointer_target(Datum datum) {
  if (is_fortran() || datum.is_section || !is_data_pointer(TREE_TYPE(datum.object))) return datum;
  datum.extent = {datum.object, NULL_TREE};
  datum.object = target(datum.object);
  datum.offset = size_zero_node;
  datum.is_section = true;
  return datum;
}

tree start_of(const Datum &datum) {
  if (datum.offset) return plus_bytes(address(datum.object), datum.offset);
  if (!datum.is_section) return data_address(datum.object);
  tree section = without_conversions(datum.extent.host);
  bool is_described =
      TREE_CODE(section) == ADDR_EXPR && is_descriptor(TREE_TYPE(TREE_OPERAND(section, 0)));
  return is_described ? data_address(TREE_OPERAND(section, 0)) : datum.extent.host;
}

tree holder_of(tree object) {
  if (is_descriptor(TREE_TYPE(object))) return object;
  tree pointer = pointer_to(object);
  if (!pointer || !DECL_P(pointer)) return pointer;
  bool is_own_pointer = is_fortran()
                            ? lang_hooks.decls.omp_is_allocatable_or_ptr(pointer) && VAR_P(pointer)
                            : !is_hidden_pointer(pointer);
  return is_own_pointer && !DECL_ARTIFICIAL(pointer) ? pointer : NULL_TREE;
}

/* The flag is gfortran's GFC_DECL_ASSOCIATE_VAR_P. */
bool is_associate_name(tree object) {
  return is_fortran() && !is_member(object) && DECL_LANG_FLAG_7(root_of(object));
}

bool is_allocatable_member(tree part) {
  if (!is_fortran() || TREE_CODE(part) != COMPONENT_REF) return false;
  tree type = TREE_TYPE(part), field = TREE_OPERAND(part, 1);
  /* Behind a pointer the type is a variant without `restrict`. */
  if (is_descriptor(type)) return TYPE_RESTRICT(TREE_TYPE(TYPE_FIELDS(TYPE_MAIN_VARIANT(type))));
  return lang_hooks.decls.omp_is_allocatable_or_ptr(field) &&
         lang_hooks.decls.omp_private_outer_ref(field);
}

bool is_fortran_pointer(tree object) {
  tree holder = is_fortran() ? holder_of(object) : NULL_TREE;
  if (!holder || is_associate_name(object)) return false;
  if (!is_member(holder) && is_assumed_shape(TREE_TYPE(holder))) return false;
  tree root = root_of(holder);
  if (!is_member(holder)) return !lang_hooks.decls.omp_private_outer_ref(root);
  return !is_allocatable_member(holder);
}

bool is_associated_first(tree object, const Uses &uses) {
  if (is_member(object) || !is_fortran_pointer(object)) return false;
  tree holder = holder_of(object);
  const std::vector<Uses::Mention> &mentions = uses.mentions_of(root_of(holder));
  if (mentions.empty() || mentions[0].mode != Uses::Mode::Assign) return false;
  tree first = mentions[0].reference;
  while (handled_component_p(first) && !same_object(first, holder)) first = step_inward(first);
  return same_object(first, holder);
}

int add_data_slot(Slots &slots, const Datum &datum, const Clause &clause, unsigned more_flags,
                  int parent) {
  unsigned flags = flags_of(clause) | more_flags;
  Extent extent = datum.extent;
  if (flags & SLOT_IMPLICIT && is_whole_array(datum)) flags |= SLOT_ANY_SECTION;
  if (!extent.size) {
    /* All that can be asked of an array of unknown size is whether it is there. */
    if (!(flags & SLOT_NO_CREATE) && slots.site->kind != SITE_EXIT_DATA &&
        slots.site->kind != SITE_UPDATE)
      flags = (flags & ~(SLOT_TO | SLOT_FROM)) | SLOT_PRESENT;
    else if (flags & (SLOT_TO | SLOT_FROM) && !(flags & SLOT_NO_CREATE))
      error_at(input_location, "the size of %qs is not known here; name a section of it",
               datum.name.c_str());
    extent.size = size_one_node;
    flags |= SLOT_UNSIZED;
  }
  slot_role role = clause.kind == ClauseKind::DevicePointer ? ROLE_DEVICE_DATA : ROLE_DATA;
  /* The host's pointers to the rows never change. */
  auto for_level = [&](size_t level) {
    return level == datum.rows.size()
               ? flags
               : (flags & ~(SLOT_FROM | SLOT_ZERO | SLOT_ALWAYS_TO | SLOT_ALWAYS_FROM));
  };
  int slot = slots.add({role, for_level(0) | (parent ? SLOT_MEMBER : 0), datum.name,
                        parent - (parent > 0), alignment_bits(datum.object)},
                       extent, datum.guard);
  for (size_t i = 0; i < datum.rows.size(); i++)
    slots.add({ROLE_ROWS, for_level(i + 1), datum.name}, datum.rows[i], datum.guard);
  return slot;
}

int add_holder_slot(Slots &slots, slot_role role, unsigned flags, tree holder, const Datum &datum,
                    int parent) {
  if ((role == ROLE_ATTACH || role == ROLE_DETACH) && (flags & SLOT_AIMED) && is_member(holder) &&
      slots.site->kind != SITE_COMPUTE)
    flags |= SLOT_IN_STRUCT;
  return slots.add({role, flags, datum.name, parent},
                   {address(holder), is_descriptor(TREE_TYPE(holder))
                                         ? own_size_of(holder)
                                         : TYPE_SIZE_UNIT(TREE_TYPE(holder))},
                   datum.is_section && !is_fortran()
                       ? datum.guard
                       : both(datum.is_section ? datum.guard : NULL_TREE, is_reachable(holder)));
}

int add_descriptor_slots(Slots &slots, const Datum &datum) {
  int slot = add_holder_slot(slots, ROLE_DESCRIPTOR, SLOT_TO | SLOT_VARIABLE, datum.object,
                             whole_datum(datum.object, datum.name));
  slots.site->slots[slot].alignment_bits = floor_log2(sizeof(void *));
  slots.add({ROLE_POINTER, SLOT_TO | SLOT_INNER | SLOT_AIMED, datum.name, slot},
            {slots.host(slot), size_int(sizeof(void *))});
  return slot;
}

int common_base(Slots &slots, const std::vector<Datum> &data, size_t index,
                std::map<size_t, int> &bases) {
  const Datum &datum = data[index];
  for (size_t other = 0; other < data.size(); other++) {
    if (data[other].name == datum.name || !same_object(data[other].object, datum.object)) continue;
    size_t first = 0;
    while (!same_object(data[first].object, datum.object)) first++;
    if (!bases.count(first))
      bases[first] = 1 + slots.add({ROLE_STRUCT, 0, datum.name, 0, alignment_bits(datum.object)},
                                   {data_address(datum.object), size_zero_node}, datum.guard);
    return bases[first];
  }
  return 0;
}

} // namespace oacc::expand
