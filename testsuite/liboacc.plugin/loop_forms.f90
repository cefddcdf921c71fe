! Steps that only the run knows, and associate names, which are their selectors' memory.
! { dg-additional-options "-fopt-info-oacc" }
program loop_forms
  implicit none
  type pair
    integer, allocatable :: u(:), v(:)
  end type
  integer :: a(0:599) = 0

  call stepped(a, 0, 599, 3)
  call stepped(a, 599, 0, -2)
  call stepped(a, 5, 0, 2)
  if (sum(a) /= 500) stop 1
  a = 0
  call shifted(a)
  if (a(599) /= 599) stop 2
  call components
  call guarded(5)
contains
  ! No load from an absent array moves above the test that guards it.
  subroutine guarded(n, absent)
    integer :: n, i, b(5)
    integer, optional :: absent(0:96)
    !$acc parallel loop copyout(b)
    do i = 1, n
      b(i) = i
      if (present(absent)) b(i) = absent(1)
    end do
    if (b(5) /= 5) stop 4
  end subroutine

  subroutine stepped(b, first, last, step)
    integer :: b(0:599), first, last, step, i
    !$acc kernels
    do i = first, last, step ! { dg-message "loop is parallel" }
      b(i) = b(i) + 1
    end do
    !$acc end kernels
  end subroutine

  subroutine shifted(b)
    integer, contiguous :: b(0:)
    integer :: i
    !$acc data copy(b)
    associate (next => b(1:))
      !$acc kernels
      do i = 1, 599 ! { dg-message "test at run time" }
        next(i) = b(i - 1) + 1
      end do
      !$acc end kernels
    end associate
    !$acc end data
  end subroutine

  subroutine components
    type(pair) :: s
    integer :: i
    allocate (s%u(100), s%v(100))
    s%v = 4
    associate (u => s%u, v => s%v)
      !$acc kernels
      do i = 1, 100 ! { dg-message "loop is parallel" }
        u(i) = v(101 - i)
      end do
      !$acc end kernels
    end associate
    if (any(s%u /= 4)) stop 3
  end subroutine
end program
