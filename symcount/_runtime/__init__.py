"""How a method's work is run: on threads or a cluster, within limits of memory and time, and with
checkpoints.

A method cuts its work into *tasks*. A task is a pure function with a name, and its result is a few ints and
perhaps one array, its *table*. Since equal names mean equal results, a task can run on any thread or worker,
run again after a failure, or be read from a checkpoint, and the answer stays the same.

Read in this order:

    tasks.py        `Task` and `Result`, the thread pool, and how a running task is stopped
    resources.py    the threads, memory and time that an `Engine` allows; machine.py asks the system
    job.py          `Job`, which a method is given, and through which it runs its tasks
    checkpoint.py   finished tasks on disk; mapped.py reads their tables without loading them
    cluster.py      the same tasks on Dask

A *kernel* is a function that Numba compiles. These files serve the methods that have kernels:

    kernels.py      the decorators, and the cache of machine code
    startup.py      how long kernels will take to load or compile, for the forecasts
    vectors.py      SIMD vectors, for kernels that LLVM does not vectorize. float_vectors.py has floats
"""
