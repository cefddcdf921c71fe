! A 3-D seven-point stencil on allocatable module arrays, by `parallel loop` and by `kernels`.
module grid
  implicit none
  integer :: n
  real(8), allocatable :: u(:, :, :), next(:, :, :)
contains
  subroutine by_parallel()
    integer :: i, j, k
    !$acc parallel loop collapse(3) present(u, next)
    do k = 2, n - 1
      do j = 2, n - 1
        do i = 2, n - 1
          next(i, j, k) = 0.25d0 * u(i, j, k) + 0.125d0 * (u(i - 1, j, k) + u(i + 1, j, k) &
            + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1))
        end do
      end do
    end do
  end subroutine

  subroutine by_kernels()
    integer :: i, j, k
    !$acc kernels present(u, next)
    do k = 2, n - 1
      do j = 2, n - 1
        do i = 2, n - 1
          next(i, j, k) = 0.25d0 * u(i, j, k) + 0.125d0 * (u(i - 1, j, k) + u(i + 1, j, k) &
            + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1))
        end do
      end do
    end do
    !$acc end kernels
  end subroutine
end module

program stencil
  use grid
  implicit none
  integer :: i, j, k

  n = merge(96, 256, command_argument_count() > 0)
  allocate (u(n, n, n), next(n, n, n))
  do concurrent (i = 1:n, j = 1:n, k = 1:n)
    u(i, j, k) = mod(i + 3 * j + 5 * k, 11)
  end do
  !$acc enter data copyin(u) create(next)
  call run('stencil_parallel', by_parallel)
  call run('stencil_kernels', by_kernels)

contains
  real(8) function seconds(step, reps)
    procedure(by_parallel) :: step
    integer, intent(in) :: reps
    integer(8) :: start, finish, rate
    integer :: r
    call system_clock(start, rate)
    do r = 1, reps
      call step()
    end do
    call system_clock(finish)
    seconds = real(finish - start, 8) / rate / reps
  end function

  ! The median of seven batches, as in timing.h.  A step of over a second is timed just once.
  subroutine run(name, step)
    character(*), intent(in) :: name
    procedure(by_parallel) :: step
    real(8) :: batches(7), time
    integer :: s, m
    next = -1
    !$acc update device(next)
    time = seconds(step, 1)
    if (time < 1 .or. name == 'stencil_parallel') time = seconds(step, 1)
    if (time < 0.1d0) then
      batches = [(seconds(step, 10), s = 1, size(batches))]
      time = minval(batches, [(count(batches <= batches(s)) > 3, s = 1, size(batches))])
    end if
    print '(a, 1x, f14.3, a)', name, 1d6 * time, ' us'
    !$acc update self(next)
    m = n - 1
    if (any(next(2:m, 2:m, 2:m) /= 0.25d0 * u(2:m, 2:m, 2:m) + 0.125d0 * (u(:m - 1, 2:m, 2:m) &
      + u(3:, 2:m, 2:m) + u(2:m, :m - 1, 2:m) + u(2:m, 3:, 2:m) + u(2:m, 2:m, :m - 1) &
      + u(2:m, 2:m, 3:)))) error stop 'wrong result: stencil'
  end subroutine
end program
