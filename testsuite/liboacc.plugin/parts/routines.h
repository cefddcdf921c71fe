#pragma acc routine seq
int weigh(int value);
#pragma acc routine gang
void fill_rows(int rows, int columns, int *table, int *sums);
