# Dagster's settings for several machines. Put this file in dagster/ in the home of each; docs/operations.md says more.
telemetry:
  enabled: false
nux:
  enabled: false

storage:
  postgres:
    postgres_url:
      env: FINNOTE_POSTGRES_URL

# One Celery task for each report. This is dagster-celery's launcher, which here also notices a dead worker.
run_launcher:
  module: finnote_pipeline.assets.cluster
  class: RunLauncher
  config:
    broker:
      env: FINNOTE_REDIS_URL
    backend:
      env: FINNOTE_REDIS_URL

# A lost run is marked as failed, and the schedule then runs what is missing.
run_monitoring:
  enabled: true
  poll_interval_seconds: 20
  start_timeout_seconds: 600
  max_resume_run_attempts: 0

concurrency:
  runs:
    max_concurrent_runs: 3  # the processes of all the workers together, and one for the publisher

compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

retention:
  sensor:
    purge_after_days:
      skipped: 1
