! acc_attach and acc_detach, for the openacc module.  gfortran hands a type(*) argument a copy of its
! descriptor, and only a pointer or allocatable argument of the right type gets the array's own.
private :: c_pointer, array_pi4, array_pi8, array_pr4, array_pr8, array_pc4, array_pc8, &
  array_pl4, array_ai4, array_ai8, array_ar4, array_ar8, array_ac4, array_ac8, array_al4
abstract interface
  subroutine c_pointer(ptr, async)
    import
    type(c_ptr) :: ptr
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_pi4(ptr, async)
    import
    integer(4), pointer :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_pi8(ptr, async)
    import
    integer(8), pointer :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_pr4(ptr, async)
    import
    real(4), pointer :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_pr8(ptr, async)
    import
    real(8), pointer :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_pc4(ptr, async)
    import
    complex(4), pointer :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_pc8(ptr, async)
    import
    complex(8), pointer :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_pl4(ptr, async)
    import
    logical(4), pointer :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_ai4(ptr, async)
    import
    integer(4), allocatable :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_ai8(ptr, async)
    import
    integer(8), allocatable :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_ar4(ptr, async)
    import
    real(4), allocatable :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_ar8(ptr, async)
    import
    real(8), allocatable :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_ac4(ptr, async)
    import
    complex(4), allocatable :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_ac8(ptr, async)
    import
    complex(8), allocatable :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
  subroutine array_al4(ptr, async)
    import
    logical(4), allocatable :: ptr(..)
    integer(acc_handle_kind), optional :: async
  end subroutine
end interface

procedure(c_pointer), private :: acc_attach_h, acc_detach_h, acc_detach_finalize_h
procedure(array_pi4), private :: acc_attach_pi4_h, acc_detach_pi4_h, acc_detach_finalize_pi4_h
procedure(array_pi8), private :: acc_attach_pi8_h, acc_detach_pi8_h, acc_detach_finalize_pi8_h
procedure(array_pr4), private :: acc_attach_pr4_h, acc_detach_pr4_h, acc_detach_finalize_pr4_h
procedure(array_pr8), private :: acc_attach_pr8_h, acc_detach_pr8_h, acc_detach_finalize_pr8_h
procedure(array_pc4), private :: acc_attach_pc4_h, acc_detach_pc4_h, acc_detach_finalize_pc4_h
procedure(array_pc8), private :: acc_attach_pc8_h, acc_detach_pc8_h, acc_detach_finalize_pc8_h
procedure(array_pl4), private :: acc_attach_pl4_h, acc_detach_pl4_h, acc_detach_finalize_pl4_h
procedure(array_ai4), private :: acc_attach_ai4_h, acc_detach_ai4_h, acc_detach_finalize_ai4_h
procedure(array_ai8), private :: acc_attach_ai8_h, acc_detach_ai8_h, acc_detach_finalize_ai8_h
procedure(array_ar4), private :: acc_attach_ar4_h, acc_detach_ar4_h, acc_detach_finalize_ar4_h
procedure(array_ar8), private :: acc_attach_ar8_h, acc_detach_ar8_h, acc_detach_finalize_ar8_h
procedure(array_ac4), private :: acc_attach_ac4_h, acc_detach_ac4_h, acc_detach_finalize_ac4_h
procedure(array_ac8), private :: acc_attach_ac8_h, acc_detach_ac8_h, acc_detach_finalize_ac8_h
procedure(array_al4), private :: acc_attach_al4_h, acc_detach_al4_h, acc_detach_finalize_al4_h

interface acc_attach
  procedure :: acc_attach_h, acc_attach_pi4_h, acc_attach_pi8_h, acc_attach_pr4_h, &
    acc_attach_pr8_h, acc_attach_pc4_h, acc_attach_pc8_h, acc_attach_pl4_h, acc_attach_ai4_h, &
    acc_attach_ai8_h, acc_attach_ar4_h, acc_attach_ar8_h, acc_attach_ac4_h, acc_attach_ac8_h, &
    acc_attach_al4_h
end interface
interface acc_attach_async
  procedure :: acc_attach_h, acc_attach_pi4_h, acc_attach_pi8_h, acc_attach_pr4_h, &
    acc_attach_pr8_h, acc_attach_pc4_h, acc_attach_pc8_h, acc_attach_pl4_h, acc_attach_ai4_h, &
    acc_attach_ai8_h, acc_attach_ar4_h, acc_attach_ar8_h, acc_attach_ac4_h, acc_attach_ac8_h, &
    acc_attach_al4_h
end interface
interface acc_detach
  procedure :: acc_detach_h, acc_detach_pi4_h, acc_detach_pi8_h, acc_detach_pr4_h, &
    acc_detach_pr8_h, acc_detach_pc4_h, acc_detach_pc8_h, acc_detach_pl4_h, acc_detach_ai4_h, &
    acc_detach_ai8_h, acc_detach_ar4_h, acc_detach_ar8_h, acc_detach_ac4_h, acc_detach_ac8_h, &
    acc_detach_al4_h
end interface
interface acc_detach_async
  procedure :: acc_detach_h, acc_detach_pi4_h, acc_detach_pi8_h, acc_detach_pr4_h, &
    acc_detach_pr8_h, acc_detach_pc4_h, acc_detach_pc8_h, acc_detach_pl4_h, acc_detach_ai4_h, &
    acc_detach_ai8_h, acc_detach_ar4_h, acc_detach_ar8_h, acc_detach_ac4_h, acc_detach_ac8_h, &
    acc_detach_al4_h
end interface
interface acc_detach_finalize
  procedure :: acc_detach_finalize_h, acc_detach_finalize_pi4_h, acc_detach_finalize_pi8_h, &
    acc_detach_finalize_pr4_h, acc_detach_finalize_pr8_h, acc_detach_finalize_pc4_h, &
    acc_detach_finalize_pc8_h, acc_detach_finalize_pl4_h, acc_detach_finalize_ai4_h, &
    acc_detach_finalize_ai8_h, acc_detach_finalize_ar4_h, acc_detach_finalize_ar8_h, &
    acc_detach_finalize_ac4_h, acc_detach_finalize_ac8_h, acc_detach_finalize_al4_h
end interface
interface acc_detach_finalize_async
  procedure :: acc_detach_finalize_h, acc_detach_finalize_pi4_h, acc_detach_finalize_pi8_h, &
    acc_detach_finalize_pr4_h, acc_detach_finalize_pr8_h, acc_detach_finalize_pc4_h, &
    acc_detach_finalize_pc8_h, acc_detach_finalize_pl4_h, acc_detach_finalize_ai4_h, &
    acc_detach_finalize_ai8_h, acc_detach_finalize_ar4_h, acc_detach_finalize_ar8_h, &
    acc_detach_finalize_ac4_h, acc_detach_finalize_ac8_h, acc_detach_finalize_al4_h
end interface
