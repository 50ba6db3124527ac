"""What the interpreter is started on for a build."""

from mazegrade_host.build import main

main()
