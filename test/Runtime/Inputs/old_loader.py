"""Shows libraries to the auditor, as a loader with the first version of the interface would."""

import ctypes
import sys

auditor = ctypes.CDLL(sys.argv[1])
assert auditor.la_version(1) == 1
for path in sys.argv[2:]:
    # glibc's handle is the library's link_map.
    auditor.la_objopen(ctypes.c_void_p(ctypes.CDLL(path)._handle), ctypes.c_long(0), ctypes.pointer(ctypes.c_size_t()))
