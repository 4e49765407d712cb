from mltui.cli import main

main()
