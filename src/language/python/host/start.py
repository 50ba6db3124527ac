"""What the interpreter is started on. It is compiled anew for each start, so it is kept this short."""

from mazegrade_host.games import main

main()
