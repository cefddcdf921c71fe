/* { dg-do compile } */
/* { dg-variants "-DWANTED" "-DWANTED -DEXTRA" "" } */
#ifdef WANTED
#error wanted /* { dg-error "wanted" } */
#endif
#ifdef EXTRA
#error extra
#endif
