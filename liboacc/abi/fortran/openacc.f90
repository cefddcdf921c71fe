! The openacc module: the runtime routines of OpenACC 3.3.  It holds only constants and interfaces,
! so liboacc needs no Fortran code.  Names that end in _h are in routines.c, and the others are
! bound to the C routines.
module openacc_kinds
  implicit none
  integer, parameter :: acc_device_kind = 4, acc_device_property_kind = 4, acc_handle_kind = 4
  integer, parameter :: acc_device_property = acc_device_property_kind

  integer(acc_device_kind), parameter :: acc_device_current = -1, acc_device_none = 0, &
    acc_device_default = 1, acc_device_host = 2, acc_device_not_host = 4, acc_device_nvidia = 5, &
    acc_device_radeon = 8, acc_device_opencl = 101, acc_device_multicore = 102, &
    acc_device_emulator = 103
  integer(acc_device_property_kind), parameter :: acc_property_memory = 1, &
    acc_property_free_memory = 2, acc_property_shared_memory_support = 101, &
    acc_property_name = 65537, acc_property_vendor = 65538, acc_property_driver = 65539
  integer(acc_handle_kind), parameter :: acc_async_noval = -1, acc_async_sync = -2, &
    acc_async_default = -3
end module

module openacc
  use, intrinsic :: iso_c_binding, only: c_int, c_ptr, c_size_t
  use openacc_kinds
  implicit none
  private :: c_int, c_ptr, c_size_t

  ! The version of the directives that GCC parses, as in _OPENACC.
  integer, parameter :: openacc_version = 201711

  ! A range of host data is a variable, or its first element and a length in bytes.
  private :: range_32, range_64, async_32, async_64
  abstract interface
    subroutine range_32(a, len)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: a
      type(*), dimension(*) :: a
      integer(4) :: len
    end subroutine
    subroutine range_64(a, len)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: a
      type(*), dimension(*) :: a
      integer(8) :: len
    end subroutine
    subroutine async_32(a, len, async)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: a
      type(*), dimension(*) :: a
      integer(4) :: len
      integer(acc_handle_kind) :: async
    end subroutine
    subroutine async_64(a, len, async)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: a
      type(*), dimension(*) :: a
      integer(8) :: len
      integer(acc_handle_kind) :: async
    end subroutine
  end interface

  procedure(range_32), private :: acc_copyin_32_h, acc_create_32_h, acc_copyout_32_h, &
    acc_copyout_finalize_32_h, acc_delete_32_h, acc_delete_finalize_32_h, &
    acc_update_device_32_h, acc_update_self_32_h, acc_present_or_copyin_32_h, &
    acc_present_or_create_32_h
  procedure(range_64), private :: acc_copyin_64_h, acc_create_64_h, acc_copyout_64_h, &
    acc_copyout_finalize_64_h, acc_delete_64_h, acc_delete_finalize_64_h, &
    acc_update_device_64_h, acc_update_self_64_h, acc_present_or_copyin_64_h, &
    acc_present_or_create_64_h
  private :: acc_copyin_array_h, acc_create_array_h, &
    acc_copyout_array_h, acc_copyout_finalize_array_h, acc_delete_array_h, &
    acc_delete_finalize_array_h, acc_update_device_array_h, acc_update_self_array_h, &
    acc_present_or_copyin_array_h, acc_present_or_create_array_h
  procedure(async_32), private :: acc_copyin_async_32_h, acc_create_async_32_h, &
    acc_copyout_async_32_h, acc_copyout_finalize_async_32_h, acc_delete_async_32_h, &
    acc_delete_finalize_async_32_h, acc_update_device_async_32_h, acc_update_self_async_32_h
  procedure(async_64), private :: acc_copyin_async_64_h, acc_create_async_64_h, &
    acc_copyout_async_64_h, acc_copyout_finalize_async_64_h, acc_delete_async_64_h, &
    acc_delete_finalize_async_64_h, acc_update_device_async_64_h, acc_update_self_async_64_h
  private :: acc_copyin_async_array_h, acc_create_async_array_h, &
    acc_copyout_async_array_h, acc_copyout_finalize_async_array_h, acc_delete_async_array_h, &
    acc_delete_finalize_async_array_h, acc_update_device_async_array_h, &
    acc_update_self_async_array_h

  ! Spelt out, because with procedure(...) gfortran 12 passes some calls no descriptor.
  interface
    subroutine acc_copyin_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_create_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_copyout_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_copyout_finalize_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_delete_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_delete_finalize_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_update_device_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_update_self_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_present_or_copyin_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_present_or_create_array_h(a)
      type(*), dimension(..), contiguous :: a
    end subroutine
    subroutine acc_copyin_async_array_h(a, async)
      import
      type(*), dimension(..), contiguous :: a
      integer(acc_handle_kind) :: async
    end subroutine
    subroutine acc_create_async_array_h(a, async)
      import
      type(*), dimension(..), contiguous :: a
      integer(acc_handle_kind) :: async
    end subroutine
    subroutine acc_copyout_async_array_h(a, async)
      import
      type(*), dimension(..), contiguous :: a
      integer(acc_handle_kind) :: async
    end subroutine
    subroutine acc_copyout_finalize_async_array_h(a, async)
      import
      type(*), dimension(..), contiguous :: a
      integer(acc_handle_kind) :: async
    end subroutine
    subroutine acc_delete_async_array_h(a, async)
      import
      type(*), dimension(..), contiguous :: a
      integer(acc_handle_kind) :: async
    end subroutine
    subroutine acc_delete_finalize_async_array_h(a, async)
      import
      type(*), dimension(..), contiguous :: a
      integer(acc_handle_kind) :: async
    end subroutine
    subroutine acc_update_device_async_array_h(a, async)
      import
      type(*), dimension(..), contiguous :: a
      integer(acc_handle_kind) :: async
    end subroutine
    subroutine acc_update_self_async_array_h(a, async)
      import
      type(*), dimension(..), contiguous :: a
      integer(acc_handle_kind) :: async
    end subroutine
  end interface

  interface acc_copyin
    procedure :: acc_copyin_32_h, acc_copyin_64_h, acc_copyin_array_h
  end interface
  interface acc_copyin_async
    procedure :: acc_copyin_async_32_h, acc_copyin_async_64_h, acc_copyin_async_array_h
  end interface
  interface acc_create
    procedure :: acc_create_32_h, acc_create_64_h, acc_create_array_h
  end interface
  interface acc_create_async
    procedure :: acc_create_async_32_h, acc_create_async_64_h, acc_create_async_array_h
  end interface
  interface acc_copyout
    procedure :: acc_copyout_32_h, acc_copyout_64_h, acc_copyout_array_h
  end interface
  interface acc_copyout_async
    procedure :: acc_copyout_async_32_h, acc_copyout_async_64_h, acc_copyout_async_array_h
  end interface
  interface acc_copyout_finalize
    procedure :: acc_copyout_finalize_32_h, acc_copyout_finalize_64_h, &
      acc_copyout_finalize_array_h
  end interface
  interface acc_copyout_finalize_async
    procedure :: acc_copyout_finalize_async_32_h, acc_copyout_finalize_async_64_h, &
      acc_copyout_finalize_async_array_h
  end interface
  interface acc_delete
    procedure :: acc_delete_32_h, acc_delete_64_h, acc_delete_array_h
  end interface
  interface acc_delete_async
    procedure :: acc_delete_async_32_h, acc_delete_async_64_h, acc_delete_async_array_h
  end interface
  interface acc_delete_finalize
    procedure :: acc_delete_finalize_32_h, acc_delete_finalize_64_h, acc_delete_finalize_array_h
  end interface
  interface acc_delete_finalize_async
    procedure :: acc_delete_finalize_async_32_h, acc_delete_finalize_async_64_h, &
      acc_delete_finalize_async_array_h
  end interface
  interface acc_update_device
    procedure :: acc_update_device_32_h, acc_update_device_64_h, acc_update_device_array_h
  end interface
  interface acc_update_device_async
    procedure :: acc_update_device_async_32_h, acc_update_device_async_64_h, &
      acc_update_device_async_array_h
  end interface
  interface acc_update_self
    procedure :: acc_update_self_32_h, acc_update_self_64_h, acc_update_self_array_h
  end interface
  interface acc_update_self_async
    procedure :: acc_update_self_async_32_h, acc_update_self_async_64_h, &
      acc_update_self_async_array_h
  end interface
  interface acc_present_or_copyin
    procedure :: acc_present_or_copyin_32_h, acc_present_or_copyin_64_h, &
      acc_present_or_copyin_array_h
  end interface
  interface acc_pcopyin
    procedure :: acc_present_or_copyin_32_h, acc_present_or_copyin_64_h, &
      acc_present_or_copyin_array_h
  end interface
  interface acc_present_or_create
    procedure :: acc_present_or_create_32_h, acc_present_or_create_64_h, &
      acc_present_or_create_array_h
  end interface
  interface acc_pcreate
    procedure :: acc_present_or_create_32_h, acc_present_or_create_64_h, &
      acc_present_or_create_array_h
  end interface

  interface acc_is_present
    function acc_is_present_32_h(a, len)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: a
      type(*), dimension(*) :: a
      integer(4) :: len
      logical :: acc_is_present_32_h
    end function
    function acc_is_present_64_h(a, len)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: a
      type(*), dimension(*) :: a
      integer(8) :: len
      logical :: acc_is_present_64_h
    end function
    function acc_is_present_array_h(a)
      type(*), dimension(..), contiguous :: a
      logical :: acc_is_present_array_h
    end function
  end interface

  interface acc_get_num_devices
    function acc_get_num_devices_h(devicetype)
      import
      integer(acc_device_kind) :: devicetype
      integer :: acc_get_num_devices_h
    end function
  end interface
  interface acc_set_device_type
    subroutine acc_set_device_type_h(devicetype)
      import
      integer(acc_device_kind) :: devicetype
    end subroutine
  end interface
  interface acc_get_device_type
    function acc_get_device_type_h()
      import
      integer(acc_device_kind) :: acc_get_device_type_h
    end function
  end interface
  interface acc_set_device_num
    subroutine acc_set_device_num_h(devicenum, devicetype)
      import
      integer :: devicenum
      integer(acc_device_kind) :: devicetype
    end subroutine
  end interface
  interface acc_get_device_num
    function acc_get_device_num_h(devicetype)
      import
      integer(acc_device_kind) :: devicetype
      integer :: acc_get_device_num_h
    end function
  end interface
  interface acc_get_property
    function acc_get_property_h(devicenum, devicetype, property)
      import
      integer, value :: devicenum
      integer(acc_device_kind), value :: devicetype
      integer(acc_device_property_kind), value :: property
      integer(c_size_t) :: acc_get_property_h
    end function
  end interface
  interface acc_get_property_string
    subroutine acc_get_property_string_h(devicenum, devicetype, property, string)
      import
      integer, value :: devicenum
      integer(acc_device_kind), value :: devicetype
      integer(acc_device_property_kind), value :: property
      character(*) :: string
    end subroutine
  end interface
  interface acc_init
    subroutine acc_init_h(devicetype)
      import
      integer(acc_device_kind) :: devicetype
    end subroutine
  end interface
  interface acc_shutdown
    subroutine acc_shutdown_h(devicetype)
      import
      integer(acc_device_kind) :: devicetype
    end subroutine
  end interface
  interface acc_on_device
    function acc_on_device_h(devicetype)
      import
      integer(acc_device_kind) :: devicetype
      logical :: acc_on_device_h
    end function
  end interface
  interface acc_async_test
    function acc_async_test_h(arg)
      import
      integer(acc_handle_kind) :: arg
      logical :: acc_async_test_h
    end function
  end interface
  interface acc_async_test_device
    function acc_async_test_device_h(arg, devicenum)
      import
      integer(acc_handle_kind) :: arg
      integer :: devicenum
      logical :: acc_async_test_device_h
    end function
  end interface
  interface acc_async_test_all
    function acc_async_test_all_h()
      logical :: acc_async_test_all_h
    end function
  end interface
  interface acc_async_test_all_device
    function acc_async_test_all_device_h(devicenum)
      integer :: devicenum
      logical :: acc_async_test_all_device_h
    end function
  end interface
  interface acc_wait
    subroutine acc_wait_h(arg)
      import
      integer(acc_handle_kind) :: arg
    end subroutine
  end interface
  interface acc_wait_async
    subroutine acc_wait_async_h(arg, async)
      import
      integer(acc_handle_kind) :: arg, async
    end subroutine
  end interface
  interface acc_wait_all
    subroutine acc_wait_all_h()
    end subroutine
  end interface
  interface acc_wait_all_async
    subroutine acc_wait_all_async_h(async)
      import
      integer(acc_handle_kind) :: async
    end subroutine
  end interface
  interface acc_wait_any
    function acc_wait_any_h(count, waits)
      import
      integer :: count
      integer(acc_handle_kind) :: waits(*)
      integer :: acc_wait_any_h
    end function
  end interface
  interface acc_wait_any_device
    function acc_wait_any_device_h(count, waits, devicenum)
      import
      integer :: count
      integer(acc_handle_kind) :: waits(*)
      integer :: devicenum
      integer :: acc_wait_any_device_h
    end function
  end interface
  interface acc_async_wait
    procedure :: acc_wait_h
  end interface
  interface acc_async_wait_all
    procedure :: acc_wait_all_h
  end interface
  private :: acc_get_num_devices_h, acc_set_device_type_h, acc_get_device_type_h, &
    acc_set_device_num_h, acc_get_device_num_h, acc_get_property_h, acc_get_property_string_h, &
    acc_init_h, acc_shutdown_h, acc_on_device_h, acc_async_test_h, acc_async_test_device_h, &
    acc_async_test_all_h, acc_async_test_all_device_h, acc_wait_h, acc_wait_async_h, &
    acc_wait_all_h, acc_wait_all_async_h, acc_wait_any_h, acc_wait_any_device_h, &
    acc_is_present_32_h, acc_is_present_64_h, acc_is_present_array_h

  include 'attach.inc'

  interface
    subroutine acc_init_device(dev_num, dev_type) bind(c)
      import
      integer(c_int), value :: dev_num, dev_type
    end subroutine
    subroutine acc_shutdown_device(dev_num, dev_type) bind(c)
      import
      integer(c_int), value :: dev_num, dev_type
    end subroutine
    subroutine acc_wait_device(wait_arg, dev_num) bind(c)
      import
      integer(c_int), value :: wait_arg, dev_num
    end subroutine
    subroutine acc_wait_device_async(wait_arg, async_arg, dev_num) bind(c)
      import
      integer(c_int), value :: wait_arg, async_arg, dev_num
    end subroutine
    subroutine acc_wait_all_device(dev_num) bind(c)
      import
      integer(c_int), value :: dev_num
    end subroutine
    subroutine acc_wait_all_device_async(async_arg, dev_num) bind(c)
      import
      integer(c_int), value :: async_arg, dev_num
    end subroutine
    function acc_get_default_async() bind(c)
      import
      integer(c_int) :: acc_get_default_async
    end function
    subroutine acc_set_default_async(async_arg) bind(c)
      import
      integer(c_int), value :: async_arg
    end subroutine
    function acc_malloc(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
      type(c_ptr) :: acc_malloc
    end function
    subroutine acc_free(data_dev) bind(c)
      import
      type(c_ptr), value :: data_dev
    end subroutine
    subroutine acc_map_data(data_arg, data_dev, bytes) bind(c)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_arg
      type(*), dimension(*) :: data_arg
      type(c_ptr), value :: data_dev
      integer(c_size_t), value :: bytes
    end subroutine
    subroutine acc_unmap_data(data_arg) bind(c)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_arg
      type(*), dimension(*) :: data_arg
    end subroutine
    function acc_deviceptr(data_arg) bind(c)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_arg
      type(*), dimension(*) :: data_arg
      type(c_ptr) :: acc_deviceptr
    end function
    function acc_hostptr(data_dev) bind(c)
      import
      type(c_ptr), value :: data_dev
      type(c_ptr) :: acc_hostptr
    end function
    function acc_get_cuda_stream(async_arg) bind(c)
      import
      integer(c_int), value :: async_arg
      type(c_ptr) :: acc_get_cuda_stream
    end function
    function acc_set_cuda_stream(async_arg, stream) bind(c)
      import
      type(c_ptr), value :: stream
      integer(c_int), value :: async_arg
      integer(c_int) :: acc_set_cuda_stream
    end function
    subroutine acc_memcpy_to_device(data_dev_dest, data_host_src, bytes) bind(c)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_host_src
      type(*), dimension(*) :: data_host_src
      type(c_ptr), value :: data_dev_dest
      integer(c_size_t), value :: bytes
    end subroutine
    subroutine acc_memcpy_to_device_async(data_dev_dest, data_host_src, bytes, async_arg) bind(c)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_host_src
      type(*), dimension(*) :: data_host_src
      type(c_ptr), value :: data_dev_dest
      integer(c_size_t), value :: bytes
      integer(c_int), value :: async_arg
    end subroutine
    subroutine acc_memcpy_from_device(data_host_dest, data_dev_src, bytes) bind(c)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_host_dest
      type(*), dimension(*) :: data_host_dest
      type(c_ptr), value :: data_dev_src
      integer(c_size_t), value :: bytes
    end subroutine
    subroutine acc_memcpy_from_device_async(data_host_dest, data_dev_src, bytes, async_arg) bind(c)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_host_dest
      type(*), dimension(*) :: data_host_dest
      type(c_ptr), value :: data_dev_src
      integer(c_size_t), value :: bytes
      integer(c_int), value :: async_arg
    end subroutine
    subroutine acc_memcpy_device(data_dev_dest, data_dev_src, bytes) bind(c)
      import
      type(c_ptr), value :: data_dev_dest, data_dev_src
      integer(c_size_t), value :: bytes
    end subroutine
    subroutine acc_memcpy_device_async(data_dev_dest, data_dev_src, bytes, async_arg) bind(c)
      import
      type(c_ptr), value :: data_dev_dest, data_dev_src
      integer(c_size_t), value :: bytes
      integer(c_int), value :: async_arg
    end subroutine
    subroutine acc_memcpy_d2d(data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src) bind(c)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_arg_dest
      type(*), dimension(*) :: data_arg_dest
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_arg_src
      type(*), dimension(*) :: data_arg_src
      integer(c_size_t), value :: bytes
      integer(c_int), value :: dev_num_dest, dev_num_src
    end subroutine
    subroutine acc_memcpy_d2d_async(data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src, &
        async_arg_src) bind(c)
      import
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_arg_dest
      type(*), dimension(*) :: data_arg_dest
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: data_arg_src
      type(*), dimension(*) :: data_arg_src
      integer(c_size_t), value :: bytes
      integer(c_int), value :: dev_num_dest, dev_num_src, async_arg_src
    end subroutine

    ! Aids to debugging
    subroutine acc_present_dump() bind(c)
    end subroutine
    subroutine acc_clear_freelists() bind(c)
    end subroutine
  end interface
end module
