! A stop in one iteration of an asynchronous region ends the program with its status.
! { dg-shouldfail "ERROR STOP 7" 7 }
! { dg-output-not "went on" }
program stops
  implicit none
  integer :: i
  !$acc parallel loop async(1)
  do i = 1, 1000
    if (i == 700) error stop i / 100
  end do
  !$acc wait
  print *, 'went on'
end program
