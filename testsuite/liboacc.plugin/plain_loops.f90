! Loops with no directive, and array syntax, get lanes inside the loops of `parallel`.
! { dg-scan-ir schedule {for level .*, .*, .* parallel gang vector} 1 }
! { dg-scan-ir schedule {for along\S* .*parallel vector} 1 }
! { dg-scan-ir schedule {for term\S* .*auto asks vector; parallel vector reduction} 1 }
! { dg-scan-ir schedule {for idle\S* .*parallel vector} 1 }
! { dg-scan-ir schedule {for ordered\S* .*vector} 0 }
! { dg-scan-ir schedule {for own_first\S* .*, %\d+ = } 0 }
! { dg-slow opencl }
module planes
  implicit none
contains
  subroutine scale(a, factor)
    integer :: a(:, :, :), factor(:), level
    !$acc parallel loop
    do level = 1, size(a, 3)
      a(:, :, level) = a(:, :, level) * factor(level)
    end do
  end subroutine

  ! The assignment changes what was loaded for it.
  subroutine less_corner(a)
    integer :: a(:, :, :), own_first, corner
    !$acc parallel loop
    do own_first = 1, size(a, 3)
      corner = a(1, 1, own_first)
      a(:, :, own_first) = a(:, :, own_first) - corner
    end do
  end subroutine

  subroutine sum_planes(a, totals)
    integer :: a(:, :, :), totals(:), k
    !$acc parallel loop
    do k = 1, size(a, 3)
      totals(k) = sum(a(:, :, k))
    end do
  end subroutine

  subroutine sweep(a)
    integer :: a(:, :, :), along, j, k
    !$acc parallel loop gang
    do j = 1, size(a, 2)
      do k = 2, size(a, 3)
        do along = 1, size(a, 1)
          a(along, j, k) = a(max(1, along - 1), j, k - 1) + k
        end do
      end do
    end do
  end subroutine

  subroutine row_sums(x, sums)
    real(8) :: x(:, :), sums(:), total
    integer :: term, j
    !$acc parallel loop
    do j = 1, size(x, 2)
      total = 0
      do term = 1, size(x, 1)
        total = total + x(term, j)
      end do
      sums(j) = total
    end do
  end subroutine

  subroutine centre(n, row)
    !$acc routine vector
    integer :: n, idle, ordered
    real(8) :: row(n), total
    total = 0
    do ordered = 1, n
      total = total + row(ordered)
    end do
    do idle = 1, n
      row(idle) = row(idle) - total
    end do
  end subroutine
end module

program plain_loops
  use planes
  implicit none
  call try(5, 4, 3)
  call try(300, 250, 3)
contains
  subroutine try(nx, ny, nz)
    integer :: nx, ny, nz, i, j, k, totals(nz)
    integer, allocatable :: a(:, :, :), model(:, :, :)
    real(8), allocatable :: x(:, :), sums(:)
    a = reshape([(mod(7 * i, 13), i = 1, nx * ny * nz)], [nx, ny, nz])
    model = a
    call scale(a, [(k + 1, k = 1, nz)])
    call less_corner(a)
    call sum_planes(a, totals)
    do k = 1, nz
      model(:, :, k) = (model(:, :, k) - model(1, 1, k)) * (k + 1)
      if (totals(k) /= sum(model(:, :, k))) error stop 1
    end do
    if (any(a /= model)) error stop 2
    call sweep(a)
    do k = 2, nz
      model(:, :, k) = model([1, (i, i = 1, nx - 1)], :, k - 1) + k
    end do
    if (any(a /= model)) error stop 3

    x = a(:, :, 1)
    allocate (sums(ny))
    call row_sums(x, sums)
    if (any(sums /= sum(model(:, :, 1), 1))) error stop 4
    !$acc parallel loop gang
    do j = 1, ny
      call centre(nx, x(:, j))
    end do
    if (any(x /= model(:, :, 1) - spread(sums, 1, nx))) error stop 5
  end subroutine
end program
