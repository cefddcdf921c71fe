! A contiguous dummy gets the array itself whenever that has no gaps, and so finds it present.
! { dg-variants "-O2" "-O0 -fbounds-check" }
! { dg-slow opencl }
module fields
  implicit none
  type solver
    integer, pointer :: u(:, :)
  contains
    procedure :: raise
  end type
contains
  subroutine raise(self, x, y, z)
    class(solver) :: self
    integer, contiguous :: x(:, :)
    integer, contiguous, intent(in) :: y(:)
    integer, contiguous, intent(out), optional :: z(:)
    integer :: i
    !$acc parallel loop
    do i = 1, size(x, 1)
      x(i, :) = x(i, :) + y(i)
      if (present(z)) z(i) = x(i, 1)
    end do
  end subroutine

  logical function is_at(x, place)
    integer, contiguous, intent(in) :: x(:)
    integer, intent(in) :: place
    is_at = loc(x) == loc(place)
  end function

  subroutine pass_on(s, y, z)
    type(solver) :: s
    integer :: y(:), z(:)
    call s%raise(s%u, y, z)
    call s%raise(s%u(:, 2:3), y(1:4))
  end subroutine
end module

program contiguous_dummies
  use fields
  implicit none
  integer, target :: a(4, 3), b(4, 2)
  integer, pointer :: p(:)
  integer :: order(3) = [1, 2, 4]
  type(solver) :: s
  a = 0
  b = 0
  s%u => a
  !$acc data copy(a, b)
  !$acc kernels
  a = 10
  b = 1
  !$acc end kernels
  call pass_on(s, b(:, 1), b(:, 2))
  !$acc end data
  if (any(a(:, 1) /= 11) .or. any(a(:, 2:) /= 12) .or. any(b(:, 2) /= 11)) stop 1

  ! These need their copies.
  s%u => a(::2, :)
  call s%raise(s%u, b(2:1:-1, 2), b(1, :))
  if (any(a(:, 3) /= [23, 12, 23, 12]) .or. any(b(:, 2) /= [22, 11, 11, 11])) stop 2
  p => a(:, 1)
  if (.not. is_at(p, p(1))) stop 3
  if (.not. is_at(p(2:2:2), p(2))) stop 4
  if (is_at((p), p(1))) stop 5
  if (is_at(p(order), p(1))) stop 6
  if (is_at(p(::2), p(1))) stop 7
end program
