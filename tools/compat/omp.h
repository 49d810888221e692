//===- omp.h - Enough of OpenMP to parse with -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc uses the host compiler's omp.h, which Clang does not search for. This
// one is found only if Clang has none of its own.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_COMPAT_OMP_H
#define LAUNCHCHECK_TOOLS_COMPAT_OMP_H

#pragma clang system_header

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  void *Opaque;
} omp_lock_t;
typedef struct {
  void *Opaque;
} omp_nest_lock_t;

int omp_get_active_level(void);
int omp_get_ancestor_thread_num(int);
int omp_get_default_device(void);
int omp_get_dynamic(void);
int omp_get_level(void);
int omp_get_max_active_levels(void);
int omp_get_max_threads(void);
int omp_get_nested(void);
int omp_get_num_devices(void);
int omp_get_num_procs(void);
int omp_get_num_threads(void);
int omp_get_team_size(int);
int omp_get_thread_limit(void);
int omp_get_thread_num(void);
double omp_get_wtick(void);
double omp_get_wtime(void);
int omp_in_parallel(void);
void omp_set_dynamic(int);
void omp_set_max_active_levels(int);
void omp_set_nested(int);
void omp_set_num_threads(int);
void omp_init_lock(omp_lock_t *);
void omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *);
void omp_unset_lock(omp_lock_t *);
int omp_test_lock(omp_lock_t *);
void omp_init_nest_lock(omp_nest_lock_t *);
void omp_destroy_nest_lock(omp_nest_lock_t *);
void omp_set_nest_lock(omp_nest_lock_t *);
void omp_unset_nest_lock(omp_nest_lock_t *);
int omp_test_nest_lock(omp_nest_lock_t *);

#ifdef __cplusplus
}
#endif

#endif // LAUNCHCHECK_TOOLS_COMPAT_OMP_H
