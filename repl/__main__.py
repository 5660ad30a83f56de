import sys

from repl.main import main

sys.exit(main())
