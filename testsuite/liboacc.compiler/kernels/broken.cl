/* The tests expect the fault on line 4. */
__kernel void broken(__global int *a) {

  a[0] = undeclared_name;
}
