! The subscripts of Fortran arrays are compared one by one.  Each routine runs on the device and then,
! with its `if` false, on the host.
! { dg-scan-ir schedule {for wet_j .*, wet_i .* parallel gang} }
! { dg-scan-ir schedule {for part_j .*, part_i .* parallel gang vector$} 1 }
! { dg-scan-ir schedule {for colour_k .*, colour_j .* parallel gang} }
! { dg-scan-ir schedule {for picked .* parallel gang vector$} 1 }
! { dg-scan-ir schedule {for shifted .* parallel} 0 }
! { dg-scan-ir schedule {for swept\S* .*; line \d+$} }
! { dg-scan-ir schedule {for swept\S* .* parallel gang vector$} 1 }
! { dg-scan-ir schedule {for column_j [^;]*, column_i [^;]*, column_k} 0 }
! { dg-scan-ir schedule {for overrun .* parallel gang vector$} 0 }
! { dg-slow opencl }
module sweeps
  implicit none
  integer, parameter :: nx = 40, ny = 30, nz = 9
  integer :: depth(nx, ny), order(nx)
  type grid
    integer, allocatable :: u(:, :, :)
  end type
contains
  subroutine ocean(on, a)
    logical :: on
    integer :: a(:, :, :), wet_i, wet_j, k
    !$acc kernels if(on)
    do wet_j = 1, ny
      do wet_i = 1, nx
        do k = 2, depth(wet_i, wet_j)
          a(wet_i, wet_j, k) = a(wet_i, wet_j, k - 1) + k
        end do
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine components(on, a)
    logical :: on
    integer :: a(:, :, :), part_i, part_j
    !$acc kernels if(on)
    do part_j = 2, nz
      do part_i = 1, ny - 1
        a(1, part_i, part_j) = a(2, part_i + 1, part_j) + a(3, part_i, part_j - 1)
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine red_and_black(on, g)
    logical :: on
    type(grid) :: g
    integer :: i, colour_j, colour_k
    !$acc kernels if(on)
    do colour_k = 1, nz
      do colour_j = 1, ny
        do i = 2 + mod(colour_j + colour_k, 2), nx - 1, 2
          g%u(i, colour_j, colour_k) = g%u(i - 1, colour_j, colour_k) - g%u(i + 1, colour_j, colour_k)
        end do
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine gather(on, a, m, n)
    logical :: on
    integer :: m, n, a(0:m - 1, n, nz), picked
    !$acc kernels if(on)
    do picked = 0, m - 1
      a(picked, 1, 1) = a(order(picked + 1) - 1, 2, 1)
    end do
    !$acc end kernels
  end subroutine

  subroutine recurrences(on, a, step)
    logical :: on
    integer :: a(:, :, :), step, i, j, shifted, swept, column_i, column_j, column_k
    !$acc kernels if(on)
    do shifted = 2, nz
      do j = 1, ny
        do i = 1, nx - 1
          a(i, j, shifted) = a(i + 1, j, shifted - 1) + 1
        end do
      end do
    end do
    do swept = 1 + step, nz
      do j = 1, ny
        do i = 1, nx
          a(i, j, swept) = a(i, j, swept - step) + i
        end do
      end do
    end do
    !$acc end kernels
    !$acc parallel loop collapse(2) if(on)
    do column_j = 1, ny
      do column_i = 1, nx
        do column_k = 1 + step, nz
          a(column_i, column_j, column_k) = a(column_i, column_j, column_k - step) + column_j
        end do
      end do
    end do
  end subroutine

  ! The routine's array goes on into the next column.
  subroutine as_sequence(on, a, m, n)
    logical :: on
    integer :: m, n, a(m, n), overrun
    !$acc kernels if(on) copyin(order)
    do overrun = 1, n - 1
      call pass_on(a(1, overrun), m)
    end do
    !$acc end kernels
  end subroutine

  subroutine pass_on(x, m)
    !$acc routine seq
    integer :: m, x(*)
    x(m + order(1)) = x(order(1)) + 1
  end subroutine

  function all_of_them(on) result(g)
    logical :: on
    type(grid) :: g
    integer :: i
    g%u = reshape([(mod(11 * i, 17), i = 1, nx * ny * nz)], [nx, ny, nz])
    call ocean(on, g%u)
    call components(on, g%u)
    call red_and_black(on, g)
    call gather(on, g%u, nx, ny)
    call as_sequence(on, g%u, nx, ny)
    call recurrences(on, g%u(:, ny:1:-1, :), 6)
    call recurrences(on, g%u, 2)
  end function
end module

program dimensions
  use sweeps
  implicit none
  type(grid) :: found, expected
  integer :: i
  depth = reshape([(mod(5 * i, nz) + 1, i = 1, nx * ny)], [nx, ny])
  order = [(mod(7 * i, nx) + 1, i = 1, nx)]
  found = all_of_them(.true.)
  expected = all_of_them(.false.)
  if (any(found%u /= expected%u)) error stop 1
end program
