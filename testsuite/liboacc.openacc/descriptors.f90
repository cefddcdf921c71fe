! Descriptors and pointers on the device follow the host's, and leave nothing behind.
! { dg-devices nvidia emulator }
! { dg-additional-options "-fno-inline" }
module work
  use openacc
  implicit none
  type box
    integer :: tag
    integer, allocatable :: w(:)
  end type
contains
  subroutine enter(a)
    integer :: a(:)
    !$acc enter data copyin(a)
  end subroutine

  subroutine add(a, b)
    integer :: a(:), i
    integer, optional :: b(:)
    !$acc parallel loop present(a, b)
    do i = 1, size(a)
      a(i) = a(i) + 1
      if (present(b)) a(i) = a(i) + b(i)
    end do
  end subroutine

  subroutine dummies
    integer :: a(100), b(100)
    a = 1
    b = 10
    call enter(a)
    call enter(b)
    call add(a, b)
    call add(b)
    !$acc exit data copyout(a, b)
    if (any(a /= 12) .or. any(b /= 11) .or. acc_is_present(a)) stop 2
  end subroutine

  subroutine through_a_local_pointer(a)
    integer, target :: a(100)
    integer, pointer :: p(:)
    p => a
    !$acc enter data copyin(p)
  end subroutine

  subroutine stack_is_reused
    integer :: wide(200)
    !$acc serial copyout(wide)
    wide(200) = 1
    !$acc end serial
    if (wide(200) /= 1) stop 9
  end subroutine

  subroutine swapped_pointers
    integer, pointer :: old(:), new(:), spare(:)
    integer :: i, step
    allocate(old(100), new(100), source=0)
    !$acc data copy(old, new)
    do step = 1, 3
      !$acc parallel loop present(old, new) async
      do i = 1, 100
        new(i) = old(i) + i
      end do
      spare => old
      old => new
      new => spare
    end do
    !$acc wait
    !$acc end data
    if (old(100) /= 300) stop 3
    deallocate(old, new)
  end subroutine

  subroutine reallocated_member
    type(box) :: b
    integer :: n, bounds(2)
    !$acc enter data copyin(b)
    do n = 5, 50, 45
      allocate(b%w(-n:n), source=n)
      !$acc enter data copyin(b%w)
      !$acc serial present(b) copyout(bounds)
      bounds(1) = lbound(b%w, 1)
      bounds(2) = b%w(n)
      !$acc end serial
      !$acc exit data delete(b%w) finalize
      deallocate(b%w)
      if (any(bounds /= [-n, n]) .or. .not. acc_is_present(b)) stop 4
    end do
    !$acc exit data delete(b)
    if (acc_is_present(b)) stop 5
  end subroutine

  subroutine scalar_without_a_clause
    integer, allocatable :: scalar
    integer :: seen(1)
    allocate(scalar, source=7)
    !$acc enter data copyin(scalar)
    scalar = 0
    !$acc serial copyout(seen)
    seen(1) = scalar
    !$acc end serial
    !$acc exit data delete(scalar)
    if (seen(1) /= 7) stop 6
  end subroutine

  subroutine common_block
    integer :: x(10), y
    common /shared/ x, y
    x = 1
    y = 2
    !$acc data copy(/shared/)
    !$acc serial present(x, y)
    x(10) = x(1) + y
    !$acc end serial
    if (x(10) /= 1) stop 7
    !$acc end data
    if (x(10) /= 3) stop 8
  end subroutine
end module

program descriptors
  use work
  integer, save, target :: kept(100)
  call through_a_local_pointer(kept)
  call stack_is_reused
  call dummies
  call swapped_pointers
  call reallocated_member
  call scalar_without_a_clause
  call common_block
end program
