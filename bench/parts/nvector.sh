#!/bin/bash
# The SUNDIALS vector, beside SUNDIALS' own CUDA and OpenMP vectors and cuBLAS.
if [[ -x nvector/operations.oacc ]] && have nvidia; then
  [[ ! -x nvector/operations.cuda ]] || measure vector sundials nvector/operations.cuda
  [[ ! -x nvector/cublas ]] || measure vector cublas nvector/cublas
  ACC_DEVICE_TYPE=nvidia measure vector liboacc nvector/operations.oacc
fi
if [[ -x nvector/operations.oacc ]] && have multicore; then
  measure cpu_vector openmp nvector/operations.openmp
  ACC_DEVICE_TYPE=multicore measure cpu_vector multicore nvector/operations.oacc
fi
