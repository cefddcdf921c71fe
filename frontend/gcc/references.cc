/* Members, elements and bit-fields become byte offsets; copies of small structs become scalars. */
#include "gcc/reader.h"

#include "gcc/expand/strides.h"

#include "alias.h"
#include "builtins.h"

namespace oacc {
namespace {

constexpr size_t most_scalars_copied = 24;
using Scalars = std::vector<std::pair<int64_t, Type>>;

bool list_scalars(tree type, int64_t start, Scalars &scalars) {
  if (scalar_type(type) != Type::Bytes) {
    scalars.emplace_back(start, scalar_type(type));
    return scalars.size() <= most_scalars_copied;
  }
  if (TREE_CODE(type) == ARRAY_TYPE) {
    int64_t size = constant_size(type), step = constant_size(TREE_TYPE(type));
    for (int64_t at = 0; step > 0 && at < size; at += step)
      if (!list_scalars(TREE_TYPE(type), start + at, scalars)) return false;
    return size >= 0;
  }
  if (TREE_CODE(type) != RECORD_TYPE || constant_size(type) < 0) return false;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL) continue;
    if (DECL_BIT_FIELD_TYPE(field) || DECL_PACKED(field) ||
        DECL_ALIGN(field) < TYPE_ALIGN(TREE_TYPE(field)) ||
        !list_scalars(TREE_TYPE(field), start + int_byte_position(field), scalars))
      return false;
  }
  return true;
}

bool is_restricted(tree object) {
  bool is_member = TREE_CODE(object) == COMPONENT_REF;
  tree type = TREE_TYPE(is_member ? TREE_OPERAND(object, 1) : object);
  return POINTER_TYPE_P(type) && TYPE_RESTRICT(type);
}

/* The bit at which PART starts in what it is a part of. */
std::optional<int64_t> constant_place(tree part) {
  if (TREE_CODE(part) == REALPART_EXPR) return 0;
  if (TREE_CODE(part) == IMAGPART_EXPR) return 8 * constant_size(TREE_TYPE(part));
  if (TREE_CODE(part) == COMPONENT_REF &&
      TREE_CODE(component_ref_field_offset(part)) == INTEGER_CST)
    return int_bit_position(TREE_OPERAND(part, 1));
  if (TREE_CODE(part) != ARRAY_REF) return {};
  tree index = TREE_OPERAND(part, 1), low = array_ref_low_bound(part),
       size = array_ref_element_size(part);
  if (!tree_fits_shwi_p(index) || !tree_fits_shwi_p(low) || !tree_fits_shwi_p(size)) return {};
  return 8 * (tree_to_shwi(index) - tree_to_shwi(low)) * tree_to_shwi(size);
}

/* Another lane may change it while this one waits for that.  A whole scalar is more often volatile
   to keep the host's compiler from knowing it. */
bool is_volatile_element(tree object, Value address) {
  bool is_whole = address->op == Op::Address || (address->op == Op::Read && address->var->object);
  return TREE_THIS_VOLATILE(object) && (handled_component_p(object) || !is_whole);
}

Value shift(Op op, Value value, int count) { return binary(op, value, integer(Type::I32, count)); }

} // namespace

/* A copy in memory of a constant vector, or complex integer. */
Value Reader::spell_out(tree whole) {
  Value bytes = new_bytes("", TREE_TYPE(whole), false);
  int64_t step = constant_size(TREE_TYPE(TREE_TYPE(whole)));
  for (unsigned i = 0; i * step < constant_size(TREE_TYPE(whole)); i++) {
    tree part = TREE_CODE(whole) == VECTOR_CST ? VECTOR_CST_ELT(whole, i)
                : i                            ? TREE_IMAGPART(whole)
                                               : TREE_REALPART(whole);
    emit(store(offset(bytes, wide(i * step)), value(part)));
  }
  return bytes;
}

Value Reader::base_address(tree base) {
  switch (TREE_CODE(base)) {
  case MEM_REF:
    return offset(value(TREE_OPERAND(base, 0)),
                  wide(int64_t(TREE_INT_CST_LOW(TREE_OPERAND(base, 1)))));
  case INDIRECT_REF:
    return value(TREE_OPERAND(base, 0));
  case WITH_SIZE_EXPR:
    return address(TREE_OPERAND(base, 0));
  case STRING_CST:
    return address_of(symbols.global(base));
  case FUNCTION_DECL:
    return address_of(symbols.global(base));
  case VECTOR_CST:
  case COMPLEX_CST:
    if (scalar_type(TREE_TYPE(base)) == Type::Bytes) return spell_out(base);
    break;
  case CONST_DECL:
    if (scalar_type(TREE_TYPE(base)) == Type::Bytes) return address_of(symbols.global(base));
    base = DECL_INITIAL(base);
    break;
  case VAR_DECL:
  case PARM_DECL:
  case RESULT_DECL:
    if (Value known = place_of(base).address) return known;
    break;
  default:
    break;
  }
  if (scalar_type(TREE_TYPE(base)) == Type::Bytes) {
    if (TREE_CODE(base) == SSA_NAME) return place_of(base).address;
    return unsupported(Type::Pointer,
                       std::string("an operand of kind ") + get_tree_code_name(TREE_CODE(base)));
  }
  Value copy = new_bytes("", TREE_TYPE(base), false);
  emit(store(copy, value(base)));
  return copy;
}

/* 0 unless it is a constant, or a variable that the code at hand has. */
Value Reader::extent_of(tree array) {
  tree domain = TYPE_DOMAIN(array), last = domain ? TYPE_MAX_VALUE(domain) : NULL_TREE;
  if (!last || !integer_zerop(TYPE_MIN_VALUE(domain))) return wide(0);
  bool is_known = TREE_CODE(last) == INTEGER_CST || (places.count(last) && places[last].reg);
  return is_known ? binary(Op::Add, convert(Type::I64, value(last)), wide(1)) : wide(0);
}

/* The address of the last element on the way to OBJECT whose place varies, if only constants
   follow it; *BIT then counts from there. */
Value Reader::subscripted_address(tree object, int64_t *bit) {
  int64_t inside = 0;
  while (std::optional<int64_t> own = constant_place(object)) {
    inside += *own;
    object = TREE_OPERAND(object, 0);
  }
  if (TREE_CODE(object) != ARRAY_REF) return nullptr;
  *bit = inside;
  tree array = TREE_OPERAND(object, 0);
  Value base = address(array), index = convert(Type::I64, value(TREE_OPERAND(object, 1)));
  Value subscript = binary(Op::Subtract, index, value(array_ref_low_bound(object)));
  return element(base, subscript, value(array_ref_element_size(object)),
                 extent_of(TREE_TYPE(array)));
}

Reader::Reference Reader::reference(tree object) {
  if (!handled_component_p(object)) {
    bool is_memory = TREE_CODE(object) == MEM_REF;
    Type type = part_type(scalar_type(TREE_TYPE(object)));
    return {base_address(object), 0, 0,
            !flag_strict_aliasing ||
                (is_memory && get_alias_set(object) != get_alias_set(TREE_TYPE(object))) ||
                type_size(type) == 1,
            !is_memory || TYPE_ALIGN_UNIT(TREE_TYPE(object)) >= type_size(type)};
  }
  poly_int64 size, position;
  tree variable;
  machine_mode mode;
  int is_unsigned, reversed, is_volatile = 0;
  tree base = get_inner_reference(object, &size, &position, &variable, &mode, &is_unsigned,
                                  &reversed, &is_volatile);
  if (reversed) limit(AllDevices, "a struct with reversed byte order");
  int64_t bit = position.to_constant(), bits = size.to_constant();
  Value start = variable ? subscripted_address(object, &bit) : nullptr;
  if (!start) {
    start = base_address(base);
    if (variable) start = offset(start, value(variable));
  }
  Type type = scalar_type(TREE_TYPE(object));
  bool is_field = is_integer(type) && (bit % 8 || bits != 8 * type_size(type));
  bool punned = !flag_strict_aliasing || type_size(type) == 1 ||
                get_alias_set(object) != get_alias_set(TREE_TYPE(object));
  unsigned needed =
      type == Type::Bytes ? TYPE_ALIGN(TREE_TYPE(object)) : 8 * type_size(part_type(type));
  return {offset(start, wide(bit >> 3)), is_field ? int(bit & 7) : 0, is_field ? int(bits) : 0,
          punned, get_object_alignment(object) >= needed};
}

Var *Reader::register_of(tree object) {
  if (TREE_CODE(object) == MEM_REF && referents.count(TREE_OPERAND(object, 0)))
    return referents[TREE_OPERAND(object, 0)];
  return SSA_VAR_P(object) ? place_of(object).reg : nullptr;
}

Value Reader::read_bits(const Reference &field, Type type) {
  Type wide_type = field.first_bit + field.bits > 64 ? Type::U128 : Type::U64;
  int width = int(8 * type_size(wide_type));
  Value all = zero(wide_type);
  for (int bit = 0; bit < field.first_bit + field.bits; bit += 8) {
    Value byte = convert(wide_type, load(Type::U8, offset(field.address, wide(bit / 8))));
    all = binary(Op::Or, all, shift(Op::ShiftLeft, byte, bit));
  }
  all = shift(Op::ShiftLeft, all, width - field.first_bit - field.bits);
  all = convert(integer_type(width / 8, is_signed(type)), all);
  return settled(convert(type, shift(Op::ShiftRight, all, width - field.bits)));
}

void Reader::write_bits(const Reference &field, Value value) {
  value = convert(type_size(value->type) > 8 ? Type::U128 : Type::U64, value);
  for (int bit = -field.first_bit; bit < field.bits; bit += 8) {
    int low = std::max(0, -bit), high = std::min(8, field.bits - bit);
    int mask = (1 << high) - (1 << low);
    Value at = offset(field.address, wide((bit + field.first_bit) / 8));
    Value part = bit < 0 ? shift(Op::ShiftLeft, value, -bit) : shift(Op::ShiftRight, value, bit);
    Value kept = settled(binary(Op::And, load(Type::U8, at), wide(~mask)));
    emit(store(at, binary(Op::Or, kept, binary(Op::And, convert(Type::U8, part), wide(mask)))));
  }
}

Value Reader::read(tree object) {
  Type type = scalar_type(TREE_TYPE(object));
  if (type == Type::Bytes) return unsupported(type, "arithmetic in a type that devices lack");
  if (Var *var = register_of(object)) return convert(type, value_of(var));
  if (Value found = read_from_table(object)) return found;
  Reference source = reference(object);
  if (source.bits) return read_bits(source, type);
  if (!source.aligned) {
    Value aligned = address_of(new_memory("", type_size(type), type_size(part_type(type))));
    emit(call(Intrinsic::Copy, nullptr, {aligned, source.address, wide(type_size(type))}));
    source.address = aligned;
  }
  if (is_volatile_element(object, source.address) && type_size(type) <= 8 && type < Type::C32) {
    Var *seen = new_temporary(integer_type(type_size(type), false));
    emit(call(Intrinsic::AtomicLoad, seen, {source.address}));
    return reinterpret(type, value_of(seen));
  }
  Expr loaded = *load(type, source.address, source.punned);
  loaded.restricted = is_restricted(object) && promises.holds(object);
  if (expand::is_in_descriptor(object))
    loaded.describes = expand::is_stride(object) ? Expr::Stride : Expr::Shape;
  return settled(intern(loaded));
}

void Reader::write(tree object, Value value) {
  Type type = scalar_type(TREE_TYPE(object));
  if (type == Type::Bytes) return limit(AllDevices, "arithmetic in a type that devices lack");
  if (Var *var = register_of(object)) return emit(assign(var, value));
  Reference target = reference(object);
  if (target.bits) return write_bits(target, value);
  if (target.aligned) return emit(store(target.address, convert(type, value), target.punned));
  Value aligned = address_of(new_memory("", type_size(type), type_size(part_type(type))));
  emit(store(aligned, convert(type, value)));
  emit(call(Intrinsic::Copy, nullptr, {target.address, aligned, wide(type_size(type))}));
}

/* With no FROM, it stores zeros. */
void Reader::copy(Value to, Value from, tree type, bool aligned) {
  Scalars scalars;
  if (!aligned || !list_scalars(type, 0, scalars)) {
    Value size = convert(Type::I64, value(TYPE_SIZE_UNIT(type)));
    return emit(from ? call(Intrinsic::Copy, nullptr, {to, from, size})
                     : call(Intrinsic::Fill, nullptr, {to, zero(Type::I32), size}));
  }
  std::vector<Value> values;
  for (auto [at, scalar] : scalars)
    values.push_back(from ? settled(load(scalar, offset(from, wide(at)))) : zero(scalar));
  for (size_t i = 0; i < scalars.size(); i++)
    emit(store(offset(to, wide(scalars[i].first)), values[i]));
}

void Reader::assign_aggregate(tree to, tree from) {
  Reference target = reference(to);
  tree type = TREE_TYPE(to);
  if (TREE_CODE(from) == CONSTRUCTOR) {
    if (!initializer_zerop(from))
      return limit(AllDevices, "arithmetic in a type that devices lack");
    return copy(target.address, nullptr, type, target.aligned);
  }
  if (TREE_CODE(from) == STRING_CST && constant_size(TREE_TYPE(from)) < constant_size(type)) {
    copy(target.address, nullptr, type);
    type = TREE_TYPE(from);
  }
  Reference source = reference(from);
  /* A base class may lend the padding at its end to another member. */
  tree size = TREE_CODE(to) == COMPONENT_REF ? DECL_SIZE_UNIT(TREE_OPERAND(to, 1)) : NULL_TREE;
  if (size && tree_fits_shwi_p(size) && tree_to_shwi(size) < constant_size(type))
    return emit(
        call(Intrinsic::Copy, nullptr, {target.address, source.address, wide(tree_to_shwi(size))}));
  copy(target.address, source.address, type, target.aligned && source.aligned);
}

} // namespace oacc
