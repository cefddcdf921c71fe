! Entries, dummy procedures, a host's dummies and assumed types around regions.
! { dg-variants "-O2" "-O0 -frepack-arrays" }
! { dg-slow opencl }
module forms
  implicit none
contains
  integer(int32) function square(x)
    use iso_fortran_env, only: int32
    !$acc routine seq
    integer, intent(in) :: x
    square = x*x
  end function

  integer function sum_of(f)
    procedure(square) :: f
    integer :: i
    sum_of = 0
    !$acc parallel loop reduction(+:sum_of)
    do i = 1, 4
      sum_of = sum_of + f(i)
    end do
  end function

  subroutine raise(a, by)
    integer :: a(:), by, i
    integer, parameter :: signs(2) = [1, -1]
    integer, allocatable :: work(:)
    !$acc declare create(work)
    allocate(work(2))
    !$acc parallel loop present(work)
    do i = 1, size(a)
      call raise_one(i)
    end do
  contains
    subroutine raise_one(k)
      !$acc routine seq
      integer :: k
      work(k) = by*signs(k)
      a(k) = a(k) + work(k)
    end subroutine
  end subroutine

  subroutine send(buffer)
    type(*), dimension(..) :: buffer
    !$acc update device(buffer)
  end subroutine
end module

integer function triangle(n)
  implicit none
  integer :: n, i, same_triangle
  entry same_triangle(n)
  triangle = 0
  !$acc parallel loop reduction(+:triangle)
  do i = 1, n
    triangle = triangle + i
  end do
end function

program procedure_forms
  use forms
  implicit none
  integer, external :: triangle, same_triangle
  integer :: a(4), total
  integer(1) :: narrow
  if (sum_of(square) /= 30) error stop 1
  if (triangle(3) /= 6 .or. same_triangle(4) /= 10) error stop 2
  !$acc data copyout(a)
  a = 1
  call send(a)
  call raise(a(::2), 5)
  !$acc end data
  if (any(a /= [6, 1, -4, 1])) error stop 3

  ! One more step would wrap around.
  total = 0
  !$acc parallel loop reduction(+:total)
  do narrow = 0, 100, 50
    total = total + narrow
  end do
  if (total /= 150) error stop 4
end program
