! The data of procedures: each form of declare, common blocks, sections as arguments and device addresses.
! { dg-slow opencl }
module steps
  implicit none
  integer, parameter :: n = 8, weights(2) = [3, 5]
  !$acc declare copyin(weights)
contains
  subroutine reverse(a, length)
    integer, intent(in) :: length
    integer, intent(inout) :: a(length)
    integer :: kept(length), i
    integer, allocatable :: turned(:)
    !$acc declare present(a) device_resident(kept) create(turned)
    allocate (turned(length))
    !$acc kernels present(kept, turned)
    kept = a
    do i = 1, length
      turned(i) = kept(length + 1 - i)
    end do
    a = turned
    !$acc end kernels
    deallocate (turned)
  end subroutine

  subroutine weigh(a, twice)
    integer, intent(inout) :: a(n)
    logical, intent(in) :: twice
    integer :: i, round
    !$acc declare copy(a)
    do round = 1, 2
      !$acc parallel loop present(a)
      do i = 1, n
        a(i) = a(i)*weights(round)
      end do
      if (.not. twice) return
    end do
  end subroutine

  subroutine negate_on_device(a)
    integer :: a(*), i
    !$acc declare deviceptr(a)
    !$acc parallel loop
    do i = 1, n
      a(i) = -a(i)
    end do
  end subroutine

  subroutine negate(a)
    integer :: a(*)
    !$acc host_data use_device(a)
    call negate_on_device(a)
    !$acc end host_data
  end subroutine

  subroutine number(a)
    integer :: a(:), i
    !$acc parallel loop default(present)
    do i = 1, size(a)
      a(i) = i
    end do
  end subroutine
end module

integer function scaled(i)
  implicit none
  !$acc routine seq
  integer :: i, factor
  common /scales/ factor
  !$acc declare create(/scales/)
  scaled = factor*i
end function

program main
  use steps
  implicit none
  integer :: i, a(n), grid(n, 3), factor
  integer, parameter :: ramp(n) = [(i, i=1, n)]
  common /scales/ factor
  !$acc declare create(/scales/)
  interface
    integer function scaled(i)
      integer :: i
    end function
    !$acc routine(scaled) seq
  end interface

  factor = 4
  !$acc update device(/scales/)
  !$acc data copyout(a)
  !$acc parallel loop
  do i = 1, n
    a(i) = scaled(i)
  end do
  call reverse(a, n)
  call negate(a)
  !$acc end data
  if (any(a /= -4*ramp(n:1:-1))) stop 1

  a = ramp
  call weigh(a, .false.)
  if (any(a /= 3*ramp)) stop 2
  call weigh(a, .true.)
  if (any(a /= 45*ramp)) stop 3

  grid = 9
  !$acc data copy(grid)
  call number(grid(2, 3:1:-1))
  !$acc host_data use_device(grid(:, 3))
  call negate_on_device(grid(:, 3))
  !$acc end host_data
  !$acc end data
  if (any(grid(2, :) /= [3, 2, -1]) .or. count(grid == -9) /= n - 1) stop 4

  grid = 9
  !$acc parallel loop copyout(grid(2:3, 1:2))
  do i = 1, 2
    grid(2:3, i) = 0
  end do
  if (any(grid(2:3, 1:2) /= 0) .or. count(grid == 9) /= 3*n - 4) stop 5
end program
