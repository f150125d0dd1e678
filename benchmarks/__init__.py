"""Times the organiser beside sigal. Run with: python3 tasks.py bench"""

import os

os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")  # as the command sets it, for what is timed in this process
