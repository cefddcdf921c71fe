! Schedules for the ways in which Fortran programs write their nests.
! { dg-scan-ir schedule {for kv .* parallel$} 1 }
! { dg-scan-ir schedule {for column_j\S* .*, column_i\S* .* parallel gang vector$} 2 }
! { dg-scan-ir exchange {for i\S* .*\n +for j\S* .*parallel reduction} 2 }
! { dg-scan-ir dependence {for layer .* parallel$} 1 }
! { dg-scan-ir finish {oacc_copy} 0 }
! { dg-scan-kernel gpu {OWN\(f32, t\d+, } }
! { dg-slow opencl }
module nests
  implicit none
contains
  ! The loops of 2 by 2 leave the lanes to those around them.
  subroutine corners(n, v, total)
    integer :: n, v(n + 1, n + 1), total, j, k, jv, kv, own
    !$acc kernels
    do k = 1, n
      do j = 1, n
        own = 0
        do kv = k, k + 1
          do jv = j, j + 1
            own = own + v(jv, kv)
          end do
        end do
        total = total + own**2
      end do
    end do
    !$acc end kernels
  end subroutine

  ! gfortran puts code between these loops.  Their array has a fixed size while it is small.
  subroutine reversed(t)
    real :: t(:, :, :), upper(size(t, 3))
    integer :: column_i, column_j, k
    !$acc parallel loop collapse(2) private(upper)
    do column_j = 1, size(t, 2)
      do column_i = 1, size(t, 1)
        do k = 1, size(t, 3)
          upper(k) = t(column_i, column_j, k)
        end do
        do k = 1, size(t, 3)
          t(column_i, column_j, k) = upper(size(t, 3) + 1 - k)
        end do
      end do
    end do
  end subroutine

  ! Its strides need no test at run time.
  subroutine layers(nx, ny, nz, u)
    integer :: nx, ny, nz, u(nx, ny, nz), i, j, layer
    !$acc kernels
    do layer = 2, nz
      do j = 2, ny
        do i = 2, nx
          u(i, j, layer) = layer
        end do
      end do
    end do
    !$acc end kernels
  end subroutine

  ! On a GPU the loops change places, with a clause or without.
  subroutine added_rows(m, n, a, sums, largest)
    integer :: m, n, a(m, n), sums(m), largest(m), i, j
    !$acc parallel loop reduction(+:sums)
    do j = 1, n
      do i = 1, m
        sums(i) = sums(i) + a(i, j)
      end do
    end do
    !$acc kernels
    do j = 1, n
      do i = 1, m
        largest(i) = max(largest(i), a(i, j))
      end do
    end do
    !$acc end kernels
  end subroutine
end module

program nest_forms
  use nests
  implicit none
  integer :: v(10, 10) = 3, total = 0, levels, i
  integer :: a(3, 4000), sums(3) = 5, largest(3) = -1
  real, allocatable :: t(:, :, :), start(:, :, :)
  call corners(9, v, total)
  if (total /= 81 * 144) stop 2
  call layers(2, 5, 10, v)
  if (sum(v) /= 3 * 64 + 4 * 54) stop 5
  a = reshape([(mod(i * 7919, 10007), i = 1, size(a))], shape(a))
  call added_rows(3, size(a, 2), a, sums, largest)
  if (any(sums /= 5 + sum(a, 2) .or. largest /= maxval(a, 2))) stop 4
  do levels = 512, 513
    start = reshape([(i, i = 1, 15 * levels)], [5, 3, levels])
    t = start
    call reversed(t)
    if (any(t /= start(:, :, levels:1:-1))) stop 3
  end do
  deallocate (t, start)
end program
