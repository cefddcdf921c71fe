! Each lane has its own copy of a scalar that a routine only reads, also where a pointer to it is shared.
! { dg-scan-kernel gpu SHARED_BYTES 0 }
module columns
  implicit none
contains
  subroutine fill(n, first, column)
    !$acc routine vector
    integer, intent(in) :: n
    integer, intent(in), target :: first
    integer, intent(out) :: column(n)
    integer, pointer :: start
    integer :: i
    start => first
    !$acc loop vector
    do i = 1, n
      column(i) = start + i
    end do
  end subroutine

  subroutine fill_two(n, first, pair)
    !$acc routine vector
    integer, intent(in) :: n, first
    integer, intent(out) :: pair(n, 2)
    call fill(n, first, pair(:, 1))
    call fill(n, pair(n, 1), pair(:, 2))
  end subroutine
end module

program main
  use columns
  implicit none
  integer :: a(70, 2, 9), i, j, n
  n = size(a, 1)
  !$acc parallel loop gang copyout(a)
  do j = 1, 9
    call fill_two(n, 1000 * j, a(:, :, j))
  end do
  if (any(a /= reshape([((1000 * j + i, i = 1, 2 * n), j = 1, 9)], shape(a)))) error stop
end program
