/* How the oacc_* extension calls report failure. */
#ifndef OACC_STATUS_H
#define OACC_STATUS_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Later releases may add values; treat any but OACC_SUCCESS as a failure. */
typedef enum oacc_status {
  OACC_SUCCESS = 0,
  OACC_ERROR_INVALID_ARGUMENT = 1,
  OACC_ERROR_OUT_OF_MEMORY = 2,
  OACC_ERROR_NO_DEVICE = 3,      /* the device asked for cannot be had */
  OACC_ERROR_DEVICE = 4,         /* the driver refused a call, or device code faulted */
  OACC_ERROR_NOT_PRESENT = 5,    /* data is absent from the device */
  OACC_ERROR_PARTLY_PRESENT = 6, /* a range overlaps a mapping without lying inside it */
  OACC_ERROR_NOT_FOUND = 7,      /* no such file, kernel or variable */
  OACC_ERROR_BUILD = 8,          /* a program did not compile or link */
  OACC_ERROR_UNSUPPORTED = 9,    /* this device cannot do it */
  OACC_ERROR_OVERFLOW = 10,      /* a size overflows, or passes a stated limit */
  OACC_ERROR_OUT_OF_RANGE = 11,  /* a range runs past the end of its object or buffer */
  OACC_ERROR_SETTING = 12,       /* an environment variable has a bad value */
  OACC_ERROR_SYSTEM = 13         /* the operating system refused a call */
} oacc_status;

/* The cause of this thread's latest failed oacc_* call, or "".  Valid until its next failure. */
const char *oacc_error_message(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
