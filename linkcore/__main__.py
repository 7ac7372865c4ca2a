"""`python -m linkcore` is the same as `linkcore`."""

from linkcore.cli import main

raise SystemExit(main())
