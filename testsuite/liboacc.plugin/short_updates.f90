! A short loop over a cell's variables loads for all its rounds before it stores, unless one needs
! what another has left.
! { dg-scan-kernel gpu {( *early_\w* = .*\n){5}} }
subroutine update(n, q, r)
  implicit none
  integer :: n, q(n, 5), r(n, 5), i, m
  !$acc parallel loop gang vector
  do i = 1, n
    do m = 1, 5
      q(i, m) = 2 * q(i, m) + r(i, m)
    end do
    r(i, 1) = m
    do m = 4, 1, -1
      q(i, m) = q(i, m) + q(i, m + 1)
    end do
  end do
end subroutine

program main
  implicit none
  integer, parameter :: n = 70
  integer :: q(n, 5), r(n, 5), i
  q = spread([(i, i = 1, n)], 2, 5)
  r = 1
  call update(n, q, r)
  do i = 1, n
    if (any(q(i, :) /= (2 * i + 1) * [5, 4, 3, 2, 1]) .or. r(i, 1) /= 6) error stop 1
  end do
end program
