#!/usr/bin/env python3
"""Run jstage on each partition of NDJSON with Spark: spark.py INPUT OUTPUT_FOLDER MODE PROGRAM."""

import os
import shlex
import sys

from pyspark import SparkContext


def main() -> None:
    source, destination, *arguments = sys.argv[1:]
    command = shlex.join(["jstage", *arguments, "--threads", "1"])
    with SparkContext(appName="jstage") as spark:
        # With checkCode, a failed message (status 5) fails the job instead of being lost.
        results = spark.textFile(source).pipe(command, env={"PATH": os.environ["PATH"]}, checkCode=True)
        results.saveAsTextFile(destination)


if __name__ == "__main__":
    main()
