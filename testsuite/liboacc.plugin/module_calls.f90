! The drivers' openacc module passes a whole array rightly each time, not only the first.
! { dg-devices emulator }
program module_calls
  use openacc
  implicit none
  integer, allocatable :: h(:)
  allocate(h(256))
  h = 1
  call acc_copyin(h)
  call acc_copyout(h)
  call acc_copyin(h)
  h = 2
  call acc_copyout(h)
  if (acc_is_present(h) .or. any(h /= 1)) stop 1
  deallocate(h)
end program
