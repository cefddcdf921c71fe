! Loops over the components of an array's element, of a class and of a pointer's target are parallel.
! A descriptor that the program would not come to is not loaded.
! { dg-scan-ir schedule {for level_j .*, level_i .* parallel gang vector if} 1 }
! { dg-scan-ir schedule {for own_j .*, own_i .* parallel gang vector} 1 }
! { dg-scan-ir schedule {for far_j .*, far_i .* parallel gang vector} 1 }
! { dg-scan-ir schedule {for block_j .*, block_i .* parallel gang vector} 1 }
! { dg-scan-ir schedule {for aimed_j .*, aimed_i .* parallel gang vector if} 1 }
! { dg-slow opencl }
module states
  implicit none
  integer, parameter :: nx = 150, ny = 70
  type state
    integer, allocatable :: u(:, :), v(:, :)
  end type
  type model
    type(state) :: own
    type(state), pointer :: far => null()
  contains
    procedure :: fill
  end type
  type(state) :: levels(2)
contains
  subroutine advance(new, old)
    integer :: new, old, level_i, level_j
    !$acc kernels present(levels)
    do level_j = 1, ny
      do level_i = 1, nx
        levels(new)%u(level_i, level_j) = levels(old)%u(level_i, level_j) + level_j
      end do
    end do
    levels(new)%v(:, :) = levels(new)%u(:, :) - levels(old)%v(:, :)
    !$acc end kernels
  end subroutine

  subroutine double_all(count)
    integer :: count, b, block_i, block_j
    !$acc kernels present(levels)
    do b = 1, count
      do block_j = 1, ny
        do block_i = 1, nx
          levels(b)%v(block_i, block_j) = 2 * levels(b)%v(block_i, block_j)
        end do
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine fill(self, rows)
    class(model) :: self
    integer :: rows, own_i, own_j, far_i, far_j
    !$acc kernels present(self)
    do own_j = 1, ny
      do own_i = 1, nx
        self%own%u(own_i, own_j) = own_i + own_j
      end do
    end do
    do far_j = 1, rows
      do far_i = 1, nx
        self%far%u(far_i, far_j) = far_i
      end do
    end do
    if (associated(self%far)) self%far%v(:, :) = 7
    !$acc end kernels
  end subroutine

  subroutine add_one(to, from)
    integer, pointer :: to(:, :), from(:, :)
    integer :: aimed_i, aimed_j
    !$acc kernels present(to, from)
    do aimed_j = 1, size(to, 2)
      do aimed_i = 1, nx
        to(aimed_i, aimed_j) = from(aimed_i, aimed_j) + 1
      end do
    end do
    !$acc end kernels
  end subroutine
end module

program deep_members
  use states
  implicit none
  call in_an_array
  call in_a_class
  call through_pointers
contains
  subroutine in_an_array
    integer :: k, rows(nx, ny)
    rows = spread([(k, k = 1, ny)], 1, nx)
    do k = 1, 2
      allocate (levels(k)%u(nx, ny), levels(k)%v(nx, ny), source=k)
    end do
    !$acc data copyin(levels) copy(levels(1)%u, levels(1)%v, levels(2)%u, levels(2)%v)
    call advance(2, 1)
    call advance(1, 1)
    call double_all(2)
    !$acc end data
    if (any(levels(2)%u /= 1 + rows) .or. any(levels(2)%v /= 2 * rows)) error stop 1
    if (any(levels(1)%u /= 1 + rows) .or. any(levels(1)%v /= 2 * rows)) error stop 2
  end subroutine

  subroutine in_a_class
    type(model) :: m
    allocate (m%own%u(nx, ny))
    !$acc data copyin(m) copyout(m%own%u)
    call m%fill(0)
    !$acc end data
    if (m%own%u(nx, ny) /= nx + ny) error stop 3
    allocate (m%far)
    allocate (m%far%u(nx, ny), m%far%v(nx, ny))
    !$acc data copyin(m, m%own%u, m%far) copyout(m%far%u, m%far%v)
    call m%fill(ny)
    !$acc end data
    if (any(m%far%u(nx, :) /= nx) .or. any(m%far%v /= 7)) error stop 4
    deallocate (m%far)
  end subroutine

  ! They are apart, then the same, and then a row apart.
  subroutine through_pointers
    integer, pointer :: p(:, :), q(:, :)
    integer, target :: a(nx, ny), b(nx, ny)
    a = 0
    b = 5
    !$acc data copy(a, b)
    p => a
    q => b
    call add_one(p, q)
    q => a
    call add_one(p, q)
    p => a(:, 2:)
    call add_one(p, q)
    !$acc end data
    if (any(a(:, ny) /= 6 + ny)) error stop 5
  end subroutine
end program
