! Automatic arrays and temporaries, which gfortran takes from the heap, come from the stack while it lasts.
! { dg-devices nvidia multicore emulator }
! { dg-case "" }
! { dg-case "OACC_STACK_SIZE=400" }
! { dg-scan-ir lower {oacc_allocate\(} 10 }
! { dg-scan-ir lower {oacc_malloc\(} 4 }
module columns
  implicit none
contains
  subroutine reverse(column, n)
    !$acc routine seq
    integer, value :: n
    real(8), intent(inout) :: column(n)
    real(8) :: turned(n), doubled(n)
    integer :: k
    do k = 1, n
      turned(k) = column(n + 1 - k)
      doubled(k) = 2 * column(k)
    end do
    do k = 1, n
      column(k) = turned(k) + doubled(k)
    end do
  end subroutine

  subroutine sweep(a, n, m)
    integer, value :: n, m
    real(8), intent(inout) :: a(n, m)
    integer :: j, lengths(m)
    lengths = n
    !$acc parallel loop copy(a)
    do j = 1, m
      a(:, j) = a(n:1:-1, j) + 2 * a(:, j)
    end do
    !$acc parallel loop copy(a)
    do j = 1, m
      call reverse(a(:, j), n)
    end do
    !$acc parallel loop copy(a) copyin(lengths)
    do j = 1, m
      call reverse(a(:, j), lengths(j))
    end do
  end subroutine
end module

program automatic_arrays
  use columns
  implicit none
  real(8) :: a(40, 300), expected(40, 300)
  integer :: i
  a = reshape([(mod(i * 7, 31), i = 1, size(a))], shape(a))
  expected = 14 * a + 13 * a(40:1:-1, :)
  call sweep(a, 40, 300)
  if (any(a /= expected)) stop 2
end program
