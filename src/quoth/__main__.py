"""`python -m quoth`, which `torchrun -m` and `accelerate launch -m` need."""

import sys

from quoth.cli import main

sys.exit(main())
