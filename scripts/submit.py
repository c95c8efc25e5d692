"""The file to give to spark-submit. The arguments after it are those of `lpdata`."""

from lpdata.pipeline.cli import main

if __name__ == "__main__":
    main()
