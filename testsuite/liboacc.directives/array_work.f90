! Array assignments and plain loops in `parallel` are shared out, and mean what one gang would do.
! { dg-additional-options "-fopt-info-oacc" }
! { dg-slow opencl }
program array_work
  implicit none
  integer, parameter :: n = 3000
  integer :: a(n), b(n), i
  a = [(i, i = 1, n)]
  call assignments()
  call scalars_stay_private()
  call beside_loop_directives()
  call gang_memory()
contains
  subroutine assignments()
    integer :: i
    !$acc parallel copyin(a) copyout(b)
    b = 2 * a ! { dg-message "parallel: gang vector" }
    b(2:) = b(:n - 1) + 1
    do i = 2, n
      b(i) = b(i) + b(i - 1) / 2000
    end do
    !$acc end parallel
    if (b(1) /= 2 .or. b(2) /= 3 .or. b(n) /= 2 * n + 1) error stop 1
  end subroutine

  subroutine scalars_stay_private()
    integer :: total, last, i
    total = 5
    last = -1
    !$acc parallel copyin(a) copyout(b)
    do i = 1, n
      total = total + a(i)
      b(i) = 0
    end do
    last = a(n)
    b = b + total + last
    !$acc loop
    do i = 1, n
      b(i) = b(i) + 1
    end do
    !$acc end parallel
    if (any(b /= 6 + n * (n + 1) / 2 + n)) error stop 2
    if (total /= 5 .or. last /= -1) error stop 3
  end subroutine

  subroutine beside_loop_directives()
    integer :: order(n), named, inferred, i
    order = a(n:1:-1)
    named = 1
    inferred = 2
    !$acc parallel
    b = 1 ! { dg-message "parallel: gang vector" }
    !$acc loop gang vector reduction(+:named)
    do i = 1, n
      b(order(i)) = b(order(i)) + i
      named = named + i
    end do
    !$acc loop
    do i = 1, n
      inferred = inferred + b(i)
    end do
    !$acc end parallel
    if (b(1) /= n + 1 .or. named /= 1 + n * (n + 1) / 2) error stop 4
    if (inferred /= 2 + n + n * (n + 1) / 2) error stop 5
  end subroutine

  subroutine gang_memory()
    integer :: work(4), i
    !$acc parallel private(work)
    work = 0
    !$acc loop gang
    do i = 1, n
      work(2:) = i
      b(i) = sum(work)
    end do
    !$acc end parallel
    if (any(b /= 3 * a)) error stop 6
  end subroutine
end program
