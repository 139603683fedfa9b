from readglass.cli import program

program()
