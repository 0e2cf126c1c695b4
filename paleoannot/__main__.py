from paleoannot.cli.main import main

main()
