! Fortran's products, stencils and spectral elements are tiled, and give the sequential loops' bits.
! { dg-additional-options "-ffp-contract=off" }
! { dg-slow opencl multicore sanitizer }
! { dg-scan-ir tiles {or, in tiles} 4 }
module kernels
  implicit none
contains
  ! Strides that only the run knows, and a sum that the schedule might give the lanes.
  subroutine product(on, a, b, c)
    logical, intent(in) :: on
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8), intent(inout) :: c(:, :)
    integer :: i, j, k
    !$acc kernels if(on)
    do i = 1, size(c, 1)
      do j = 1, size(c, 2)
        c(i, j) = 0
        do k = 1, size(a, 1)
          c(i, j) = c(i, j) + a(k, i) * b(k, j)
        end do
      end do
    end do
    !$acc end kernels
  end subroutine

  ! The sum's loop is outermost.
  subroutine updates(on, n, m, l, a, b, c)
    logical, intent(in) :: on
    integer, intent(in) :: n, m, l
    real(8), intent(in) :: a(n, l), b(l, m)
    real(8), intent(inout) :: c(n, m)
    integer :: i, j, k
    !$acc kernels if(on)
    do k = 1, l
      do j = 1, m
        do i = 1, n
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
    !$acc end kernels
  end subroutine

  subroutine stencil(on, nx, ny, nz, u, next)
    logical, intent(in) :: on
    integer, intent(in) :: nx, ny, nz
    real, intent(in) :: u(-1:nx + 2, -1:ny + 2, -1:nz + 2)
    real, intent(inout) :: next(nx, ny, nz)
    integer :: i, j, k
    !$acc parallel loop collapse(3) if(on)
    do j = 1, ny
      do i = 1, nx
        do k = 1, nz
          next(i, j, k) = u(i - 1, j, k) + u(i + 2, j, k) + u(i, j - 1, k) + u(i, j + 1, k) &
            + u(i, j, k - 1) + u(i, j, k + 1) - 0.125 * (u(i, j - 2, k) + u(i, j + 2, k) &
            + u(i, j, k - 2) + u(i, j, k + 2)) - 7.5 * u(i, j, k)
        end do
      end do
    end do
  end subroutine

  ! With no cache directive.
  subroutine elements(on, p, count, d, u, du)
    logical, intent(in) :: on
    integer, intent(in) :: p, count
    real, intent(in) :: d(0:p, 0:p), u(0:p, 0:p, 0:p, count)
    real, intent(inout) :: du(0:p, 0:p, 0:p, count)
    real :: r, t
    integer :: e, i, j, k, l
    !$acc parallel loop collapse(4) private(r, t) if(on)
    do e = 1, count
      do k = 0, p
        do j = 0, p
          do i = 0, p
            r = 0
            t = 0
            do l = 0, p
              r = r + d(i, l) * u(l, j, k, e)
              t = t + d(k, l) * u(i, j, l, e)
            end do
            du(i, j, k, e) = r - t
          end do
        end do
      end do
    end do
  end subroutine
end module

program tiles
  use kernels
  use openacc
  implicit none
  real(8) :: a(21, 70), b(21, 65), c(70, 65, 2)
  real(8) :: allowed = 0
  real :: u(54, 39, 45), next(50, 35, 41, 2), du(6**3 * 9, 2)
  integer :: i
  a = reshape([(mod(i * 7919, 1009) / 37d0, i = 1, size(a))], shape(a))
  b = 3 - a(:, 6:)
  u = reshape([(mod(i * 7919, 1009) / 37.0, i = 1, size(u))], shape(u))
  do i = 1, 2
    call product(i == 2, a, b, c(:, :, i))
    call updates(i == 2, 70, 65, 21, a, b, c(:, :, i))
    call stencil(i == 2, 50, 35, 41, u, next(:, :, :, i))
    call elements(i == 2, 5, 9, u, u, du(:, i))
  end do
  ! The host's cores have no tiles, and for a GPU these are too few, so lanes may share the sum.
  if (acc_get_device_type() /= acc_device_emulator) allowed = 1d-14
  if (any(abs(c(:, :, 1) - c(:, :, 2)) > allowed * abs(c(:, :, 1)))) error stop 'product'
  if (any(next(:, :, :, 1) /= next(:, :, :, 2))) error stop 'stencil'
  if (any(du(:, 1) /= du(:, 2))) error stop 'elements'
end program
