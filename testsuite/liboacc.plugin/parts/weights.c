#include "routines.h"

int weights[3] = {2, 3, 5};
#pragma acc declare copyin(weights)

#pragma acc routine seq
int weigh(int value) { return value * weights[value % 3]; }
