! Integrates 4 / (1 + x**2) from 0 to 1.  Build it with: oacc-gfortran -O2 integral.f90
! Add -fopt-info-oacc to see how the loops of the kernels region are scheduled.
program integral
  implicit none
  integer, parameter :: n = 1000000, dp = kind(1d0)
  real(dp), allocatable :: height(:)
  real(dp) :: area
  integer :: i

  allocate(height(n))
  !$acc kernels create(height)
  do i = 1, n
    height(i) = 4 / (1 + ((i - 0.5_dp) / n)**2)
  end do
  area = sum(height) / n
  !$acc end kernels

  print '(a, f13.10)', 'integral: pi is', area
  if (abs(area - acos(-1.0_dp)) > 1e-9_dp) error stop 'wrong answer'
end program
