# Turns the directives of kernels.c into the OpenMP that one would write for the same loops.
# A nest is shared out by its outer loop, which leaves the inner one to the vectoriser.
s/^#pragma acc .*collapse.* \(reduction(.*)\)$/#pragma omp parallel for \1/
s/^#pragma acc parallel loop .* \(reduction(.*)\)$/#pragma omp parallel for simd \1/
s/^#pragma acc parallel loop .*/#pragma omp parallel for/
s/^#pragma acc loop vector/#pragma omp simd/
/^#pragma acc /d
