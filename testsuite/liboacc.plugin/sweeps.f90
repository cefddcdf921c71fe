! A lane that updates one array again and again loads the four elements of a round before it stores
! any, once it has seen that they differ.  Otherwise it asks for the three that come after a store.
! { dg-scan-kernel gpu {if .*stride.*\n( *early_\w* = .*\n){4}} 1 }
! { dg-scan-kernel gpu {PREFETCH.*\n.*PREFETCH.*\n.*PREFETCH} }
! { dg-scan-kernel host PREFETCH 0 }
subroutine eliminate(n, levels, a)
  implicit none
  integer, intent(in) :: n, levels
  integer, intent(inout) :: a(n, levels, 3)
  integer :: i, k, next
  !$acc parallel loop copy(a)
  do i = 1, n
    do k = 1, levels - 1
      next = k + 1
      a(i, k, 1) = a(i, k, 1) + 1
      a(i, next, 1) = a(i, next, 1) + a(i, k, 1)
      a(i, next, 2) = a(i, next, 2) - a(i, next, 1)
      a(i, next, 3) = a(i, next, 3) + a(i, next, 2)
    end do
  end do
end subroutine

program main
  implicit none
  integer, parameter :: n = 70, levels = 9
  integer :: a(n, levels, 3), i, k
  do i = 1, n
    a(i, :, :) = i
  end do
  call eliminate(n, levels, a)
  do i = 1, n
    do k = 2, levels
      if (a(i, k, 1) /= k * i + min(k, levels - 1)) error stop 1
      if (a(i, k, 2) /= i - k * i - (k - 1) .or. a(i, k, 3) /= i + a(i, k, 2)) error stop 2
    end do
  end do
end program
