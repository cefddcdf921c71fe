! Ways of writing that large Fortran codes have, and that gfortran's own OpenACC refuses.
! { dg-additional-sources support/tables.f90 }
! { dg-slow opencl }
module helpers
  implicit none
  type view
    integer, allocatable :: own(:)
    integer, pointer :: part(:) => null(), one => null()
  end type
  !$acc routine(twice, thrice) seq
contains
  integer function twice(n)
    integer, value :: n
    !$acc data present(n)
    twice = 2 * n
    !$acc end data
  end function

  integer function thrice(n)
    integer, value :: n
    thrice = 3 * n
  end function

  pure subroutine tally(values, bins, largest, next, tickets)
    integer, intent(in) :: values(:)
    integer, intent(inout) :: bins(0:), next, tickets(:)
    real(8), intent(inout) :: largest
    integer :: i, ticket
    !$acc routine vector
    !$acc loop vector private(ticket)
    do i = 1, size(values)
      !$acc atomic update
      bins(mod(values(i), 4)) = bins(mod(values(i), 4)) + 1
      !$acc end atomic
      !$acc atomic
      largest = max(largest, real(values(i), 8))
      !$acc atomic capture
      next = next + 1
      ticket = next
      !$acc end atomic
      !$acc atomic write
      tickets(ticket) = ticket
    end do
  end subroutine
end module

program real_codes
  use helpers
  use openacc
  implicit none
  call shared_storage
  call pointer_members
  call pure_atomics
  call old_spellings
  call private_associate_names
contains
  subroutine shared_storage
    use tables, only: square, flat, calls, weights
    integer :: i
    square = 7
    calls = 10
    !$acc update device(square, calls)
    !$acc parallel loop default(none)
    do i = 1, 6
      flat(i) = flat(i) + weights((i + 1) / 2)
    end do
    !$acc serial
    calls = calls + 1
    !$acc end serial
    !$acc update self(square, calls)
    if (any(square(2, :) /= [8, 9, 10]) .or. calls /= 11) stop 1
  end subroutine

  subroutine pointer_members
    type(view), target :: v
    integer :: tally(3)
    allocate (v%own(4))
    v%part => v%own(2:3)
    tally = 0
    !$acc enter data copyin(tally(1:1)) if(allocated(v%part))
    !$acc enter data copyin(tally(3:3)) if(allocated(v%own) .and. .not. allocated(v%one))
    !$acc exit data delete(tally(1:1)) if(allocated(v%one))
    if (.not. (acc_is_present(tally(1:1)) .and. acc_is_present(tally(3:3)))) stop 2
    !$acc exit data delete(tally(1:1), tally(3:3))
    deallocate (v%own)
  end subroutine

  subroutine pure_atomics
    integer :: i, values(100, 2), bins(0:3), next, tickets(200)
    real(8) :: largest
    values = reshape([(i, i = 1, 200)], [100, 2])
    bins = 0
    next = 0
    largest = 0
    !$acc parallel loop gang copy(bins, largest, next) copyout(tickets)
    do i = 1, 2
      call tally(values(:, i), bins, largest, next, tickets)
    end do
    if (any(bins /= 50) .or. largest /= 200 .or. any(tickets /= [(i, i = 1, 200)])) stop 3
  end subroutine

  subroutine private_associate_names
    integer :: i, grid(3, 8), sums(8), one
    grid = 0
    associate (own => sums, scratch => grid(2, 2:6:2), step => one)
      !$acc parallel loop private(own, scratch, step)
      do i = 1, 8
        step = i
        own(i) = 2 * step
        scratch = [1, 2, 3] * own(i)
        sums(i) = sum(scratch) + own(i)
      end do
    end associate
    if (any(sums /= [(14 * i, i = 1, 8)]) .or. any(grid /= 0)) stop 5
  end subroutine

  subroutine old_spellings
    integer :: i, j, cells(3, 2)
    !$acc kernels do
    do j = 1, 2
      !$acc do vector
      do i = 1, 3
        cells(i, j) = twice(i) + thrice(j)
      end do
    end do
    !$acc compare(cells);
    !$acc parallel
    !$acc loop
    do i = 1, 3
      !$acc atomic
      cells(1, 1) = cells(1, 1) - i - 1
    end do
    !$acc end parallel loop
    if (cells(1, 1) /= -4) stop 6
    if (any(cells(:, 2) /= [8, 10, 12])) stop 4
  end subroutine
end program
