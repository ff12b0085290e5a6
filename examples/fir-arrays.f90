! Allocatable arrays, for fir.ops. fir-arrays.mlir is Flang's output for this file. Flang writes its
! working folder into that, so make it anew like this:
!
!   (cd / && flang-22 -fc1 -emit-fir -x f95 - -o -) < fir-arrays.f90 > fir-arrays.mlir

! An explicit deallocation.
subroutine double(x, n)
  integer, intent(in) :: n
  real, intent(inout) :: x(n)
  real, allocatable :: t(:)
  integer :: i
  allocate(t(n))
  do i = 1, n
    t(i) = 2 * x(i)
  end do
  x = t
  deallocate(t)
end subroutine

! An allocation on one path, which the end of the function frees if it was made.
real function corner(n)
  integer, intent(in) :: n
  real, allocatable :: a(:, :), column(:)
  allocate(a(n, n))
  a = 1
  if (n > 3) then
    allocate(column(n))
    column = a(:, 1)
    call double(column, n)
    a(1, 1) = column(n)
  end if
  corner = a(1, 1)
end function

! An allocation in a loop, an early return, a stop and a temporary array.
subroutine settle(total, n)
  real, intent(inout) :: total
  integer, intent(in) :: n
  real, allocatable :: work(:)
  do while (total < 100)
    allocate(work(n))
    if (n < 2) return
    if (total < 0) stop 3
    work(:) = total
    work = work(n:1:-1) + 1
    total = total + work(1)
    deallocate(work)
  end do
end subroutine

! Input that may fail, a choice among cases, and a result that the runtime allocates.
subroutine square(n, trace)
  integer, intent(in) :: n
  real, intent(out) :: trace
  real, allocatable :: a(:, :), b(:, :)
  integer :: i, status
  allocate(a(n, n))
  read (*, *, iostat=status) (a(i, i), i = 1, n)
  select case (status)
  case (0)
    b = matmul(a, a)
    trace = b(1, 1)
  case (1:9)
    trace = -1
  end select
end subroutine

! The variables of a main program are globals.
program arrays
  integer, allocatable :: v(:)
  allocate(v(10))
  v = 3
  print *, v(2), sum(v)
  deallocate(v)
end program
