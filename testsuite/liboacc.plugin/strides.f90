! A kernel is built for arrays whose elements are neighbours, and again once some are not.
! { dg-slow opencl }
module sums
  implicit none
  type pair
    integer :: a, b
  end type
contains
  subroutine add(to, from, by, extra)
    integer :: to(:, :), from(:, :)
    integer, pointer :: by(:)
    integer, optional :: extra(:)
    integer :: i, j
    !$acc parallel loop collapse(2)
    do j = 1, size(to, 2)
      do i = 1, size(to, 1)
        to(i, j) = to(i, j) + from(i, j) * by(i)
        if (present(extra)) to(i, j) = to(i, j) + extra(i)
      end do
    end do
  end subroutine
end module

program strides
  use sums
  implicit none
  integer, parameter :: n = 40
  integer, target :: to(n, 3), from(2 * n, 3), line(2 * n), wanted(n, 3)
  type(pair), target :: pairs(n)
  integer, pointer :: by(:)
  integer :: i, round
  from = reshape([(i, i=1, size(from))], shape(from))
  line = [(3 * i, i=1, 2 * n)]
  pairs = [(pair(i, -i), i=1, n)]
  to = 0
  wanted = 0
  do round = 1, 2
    by => line(:n)
    call check(from(:n, :))
    call check(from(::2, :))
    call check(from(n:1:-1, :))
    by => line(::2)
    call check(from(:n, :))
    by => pairs%b
    call check(from(:n, :))
    by => line(:n)
    call add(to, from(:n, :), by, line(2::2))
    wanted = wanted + from(:n, :) * spread(by, 2, 3) + spread(line(2::2), 2, 3)
  end do
  if (any(to /= wanted)) stop 2
contains
  subroutine check(part)
    integer :: part(:, :)
    call add(to, part, by)
    wanted = wanted + part * spread(by, 2, 3)
    if (any(to /= wanted)) stop 1
  end subroutine
end program
