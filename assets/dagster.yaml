# Dagster's settings for one machine. finnote copies this file into a new home, where you may edit it.
telemetry:
  enabled: false
nux:
  enabled: false

run_storage:
  module: dagster._core.storage.runs
  class: SqliteRunStorage
  config:
    base_dir:
      env: DAGSTER_HOME

# One file for all runs. By default Dagster builds a database for each, which takes longer than the run.
event_log_storage:
  module: dagster._core.storage.event_log
  class: ConsolidatedSqliteEventLogStorage
  config:
    base_dir:
      env: DAGSTER_HOME

# The stages log through Dagster's events. Capturing their output too would start two more processes for each run.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

concurrency:
  runs:
    max_concurrent_runs: 2

retention:
  sensor:
    purge_after_days:
      skipped: 1
