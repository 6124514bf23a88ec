"""The PyFlink job: `python job.py FOLDER ZONE PERIOD GAP_MICROSECONDS [HOST:PORT]`.

It runs in Flink's environment, so it imports nothing of Hexflow. It is all SQL, so a cluster needs
no Python.
"""

import sys
from pathlib import Path

from pyflink.common import Configuration
from pyflink.table import EnvironmentSettings, TableEnvironment

_LOCAL = "CAST(TO_TIMESTAMP_LTZ(ms, 3) AS TIMESTAMP(3))"
# Flink counts from Sunday.
_WEEKDAY = f"CAST(MOD(DAYOFWEEK({_LOCAL}) + 5, 7) + 1 AS INT)"
_DAY = f"CAST({_LOCAL} AS DATE)"
_PERIODS = {
    "day": _DAY,
    "week": f"TIMESTAMPADD(DAY, 1 - {_WEEKDAY}, {_DAY})",
    "month": f"CAST(FLOOR({_LOCAL} TO MONTH) AS DATE)",
}
_TABLES = {
    "messages": "conversation BIGINT, ms BIGINT, us BIGINT",
    "sentiment": "ms BIGINT, sentiment DOUBLE",
    "activity": "weekday INT, hr BIGINT, messages BIGINT",
    "trajectory": "began DATE, sentiment DOUBLE, messages BIGINT",
    "sessions": "conversation BIGINT, began BIGINT, ended BIGINT, messages BIGINT",
}
_IN_ORDER = "OVER (PARTITION BY conversation ORDER BY us)"


def queries(period: str, gap: int) -> dict[str, str]:
    return {
        "activity": f"SELECT d, h, COUNT(*) FROM (SELECT {_WEEKDAY} d, HOUR({_LOCAL}) h "
        "FROM messages) GROUP BY d, h",
        "trajectory": f"SELECT p, AVG(sentiment), COUNT(*) FROM (SELECT {_PERIODS[period]} p, "
        "sentiment FROM sentiment) GROUP BY p",
        "sessions": "SELECT conversation, MIN(us), MAX(us), COUNT(*) FROM ("
        f"SELECT conversation, us, SUM(begins) {_IN_ORDER} AS number FROM ("
        f"SELECT conversation, us, IF(us - LAG(us, 1, us) {_IN_ORDER} > {gap}, 1, 0) AS begins "
        "FROM messages)) GROUP BY conversation, number",
    }


def main(folder: str, zone: str, period: str, gap: str, master: str = "") -> None:
    options = {"table.local-time-zone": zone, "pipeline.name": "hexflow analytics"}
    if master:
        host, _, port = master.rpartition(":")
        options |= {"execution.target": "remote", "rest.address": host, "rest.port": port}
        options |= {"rest.retry.max-attempts": "2"}
    else:
        bound = ("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")
        options |= dict.fromkeys(bound, "127.0.0.1") | {"io.tmp.dirs": folder}
    configuration = Configuration()
    for key, value in options.items():
        configuration.set_string(key, value)
    settings = EnvironmentSettings.new_instance().in_batch_mode().with_configuration(configuration)
    flink = TableEnvironment.create(settings.build())
    for name, columns in _TABLES.items():
        path = f"file:///{Path(folder, name).as_posix().lstrip('/')}".replace("'", "''")
        flink.execute_sql(
            f"CREATE TABLE {name} ({columns}) "
            f"WITH ('connector' = 'filesystem', 'path' = '{path}', 'format' = 'csv')"
        )
    job = flink.create_statement_set()
    for name, query in queries(period, int(gap)).items():
        job.add_insert_sql(f"INSERT INTO {name} {query}")
    job.execute().wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
