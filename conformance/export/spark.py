"""Runs the statements of statements.json on Spark with two executor processes, and writes answers.json.

Each answer is its rows, as lines of values with bars between. The last is the number of executors that ran tasks.
"""
import json
import os
import time

import pyspark
from pyspark.sql import SparkSession

# The cluster's workers keep their files under SPARK_HOME, so it gets one of its own.
home = os.path.abspath("home")
os.mkdir(home)
for part in ("bin", "jars", "python"):
    os.symlink(os.path.join(os.path.dirname(pyspark.__file__), part), os.path.join(home, part))
os.environ.update(SPARK_HOME=home, SPARK_SCALA_VERSION="2.13", SPARK_LOCAL_DIRS=os.path.abspath("scratch"))

spark = (
    SparkSession.builder.master("local-cluster[2,1,1024]")
    .config(map={
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.master.rest.enabled": "false",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.codegen.wholeStage": "false",
    })
    .getOrCreate()
)


def executors():
    listed = spark.sparkContext._jsc.sc().statusStore().executorList(True)
    return [each for each in map(listed.apply, range(listed.size())) if each.id() != "driver"]


def answer(sql):
    try:
        result = spark.sql(sql)
        names = [f"c{i}" for i in range(len(result.columns))]
        if not names:
            return []
        rows = result.toDF(*names).selectExpr(*(f"coalesce(cast({name} as string), 'NULL')" for name in names)).collect()
        return ["|".join(row) for row in rows]
    except Exception as error:
        return [f"error: {str(error)[:1000]}"]


try:
    deadline = time.monotonic() + 300
    while len(executors()) < 2 and time.monotonic() < deadline:
        time.sleep(0.2)
    with open("statements.json", encoding="utf-8") as statements:
        answers = [answer(sql) for sql in json.load(statements)]
    assert all(each.hostPort().startswith(("127.0.0.1:", "localhost:")) for each in executors())
    answers.append([str(sum(each.completedTasks() > 0 for each in executors()))])
    with open("answers.json", "w", encoding="utf-8") as out:
        json.dump(answers, out)
finally:
    spark.stop()
