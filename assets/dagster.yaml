# Dagster's settings for one machine. finnote copies this file into a new home, and never changes the copy.
telemetry:
  enabled: false
nux:
  enabled: false

run_storage:
  module: finnote_pipeline.assets.storage
  class: RunStorage
  config:
    base_dir:
      env: DAGSTER_HOME

event_log_storage:
  module: finnote_pipeline.assets.storage
  class: EventLogStorage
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
