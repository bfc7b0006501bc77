/* What hipls finds on this machine, whether it fits together, and how to fix each gap. */
#pragma once

#include "compiler/pool/pool.h"
#include "project/project.h"

typedef struct Doctor Doctor;

/* `text` is plain, and borrowed for the call. */
typedef void DoctorHandler(void *context, Str text);

/*
 * Tries libclang on ROCm's headers, so `on_done` is called later; the doctor is freed after it.
 * Keeps nothing of `project`.
 */
Doctor *doctor_start(Pool *pool, const Project *project, DoctorHandler *on_done, void *context);
void doctor_cancel(Doctor *self);

/* Sentences for the user. `why` is the pool's. */
Str advice_without_libclang(Arena *arena, const Settings *settings, Str why);
Str advice_without_rocm(Arena *arena);
