! A region and its routines use the same global variables, and each sees what the other writes.
! { dg-variants "-O2" "-O0" }
! { dg-slow opencl }
module state
  implicit none
  integer, allocatable :: declared(:), plain(:)
  integer :: fixed(4), scalar, common_cells(4)
  common /cells/ common_cells
  !$acc declare create(declared)
contains
  subroutine raise(i)
    !$acc routine seq
    integer, intent(in) :: i
    declared(i) = declared(i) + 1
    plain(i) = plain(i) + 1
    fixed(i) = fixed(i) + 1
    common_cells(i) = common_cells(i) + 1
  end subroutine

  subroutine raise_scalar()
    !$acc routine seq
    scalar = scalar + 1
  end subroutine

  integer function scaled(i)
    !$acc routine seq
    integer, intent(in) :: i
    scaled = scalar*plain(i)
  end function
end module

program shared_globals
  use state
  implicit none
  integer :: seen(4), i
  allocate(declared(4), plain(4))
  !$acc parallel loop
  do i = 1, 4
    declared(i) = i
    plain(i) = i
    fixed(i) = i
    common_cells(i) = i
    call raise(i)
    seen(i) = declared(i) + plain(i) + fixed(i) + common_cells(i)
  end do
  if (any(seen /= [8, 12, 16, 20])) error stop 1

  scalar = 1
  !$acc serial copy(scalar)
  scalar = 2*scalar
  call raise_scalar()
  scalar = 2*scalar
  !$acc end serial
  if (scalar /= 6) error stop 2

  ! Such small data travels with the launch.
  !$acc parallel loop copyin(scalar, plain)
  do i = 1, 4
    seen(i) = scaled(i)
  end do
  if (any(seen /= [12, 18, 24, 30])) error stop 3
  deallocate(declared, plain)
end program
