/* Each kernel changes its own copy of an argument, in another way, so that its sum is 1. */
typedef struct { int list[3]; int2 pair; } parcel;

int sum(parcel p) { return p.list[0] + p.list[1] + p.list[2] + p.pair.x + p.pair.y; }
void bump(int *number) { ++*number; }

#define CHANGE(name, change)                                                                       \
  __kernel void name(parcel p, __global int *out) {                                                \
    size_t id = get_global_id(0);                                                                  \
    change;                                                                                        \
    out[id] = sum(p);                                                                              \
  }
CHANGE(element, p.list[id % 3] += 1)
CHANGE(lane, (p).pair.y++)
CHANGE(lanes, p.pair.yx += (int2)(1, 0))
CHANGE(address, bump(&p.list[id % 3]))
CHANGE(decay, bump(p.list + id % 3))
CHANGE(whole, p = ((parcel){{p.list[0] + 1}}))

__kernel void unchanged(parcel p, __global int *out) { out[get_global_id(0)] = sum(p) + sizeof p / 24; }
__kernel void caller(parcel p, __global int *out) { element(p, out); }
