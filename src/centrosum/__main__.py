from centrosum.cli.main import main

raise SystemExit(main())
