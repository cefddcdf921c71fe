! An atomic update is atomic wherever its cell lies.  One that read the cell apart from the operation
! would need a loop around a comparison.
! { dg-scan-ir read {swap_if} 0 }
! { dg-scan-ir read {atomic_add} 5 }
! { dg-set-target-env-var OACC_EMULATOR_LANES 0 }
program atomic_cells
  implicit none
  integer, parameter :: n = 200000
  type pair
    integer :: first, second
  end type
  type(pair) :: both = pair(0, 0)
  integer :: i, ticket, cells(3) = 0, shared, twin, aliased = 0
  equivalence (shared, twin)
  shared = 0
  associate (name => aliased)
    !$acc parallel loop private(ticket) copy(cells, both, shared, name)
    do i = 1, n
      !$acc atomic
      cells(2) = cells(2) - mod(i, 2) - 1
      !$acc atomic
      both%second = mod(i, 2) + both%second + 1
      !$acc atomic
      shared = shared + 1
      !$acc atomic capture
      name = name + 1
      ticket = name
      !$acc end atomic
      !$acc atomic capture
      ticket = cells(3)
      cells(3) = cells(3) + 1 + mod(i, 2)
      !$acc end atomic
    end do
  end associate
  if (any([-cells(2), cells(3), both%second] /= 3 * n / 2)) stop 1
  if (twin /= n .or. aliased /= n) stop 2
end program
