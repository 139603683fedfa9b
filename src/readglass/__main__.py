from readglass.cli import main

main()
