# How tools mark their jobs. The first entry with a mark that matches names the tool, so tools that
# write SQL come before the schedulers that run them, and those before general clients.
tools:
  - tool: Querytab
    label: querytab
  - tool: dbt
    label: [dbt_invocation_id, app=dbt]
    comment: ['"app": "dbt"', '"app":"dbt"']
    origin-comment: '"node_id": ?"([^"]+)"'
    origin-label: node_id
  - tool: Dataform
    label: [dataform_repository_id, dataform_workflow_execution_id]
    job-id: dataform-
    account: '@gcp-sa-dataform.iam.gserviceaccount.com'
    origin-label: dataform_workflow_execution_action_id_name
  - tool: SQLMesh
    label: [sqlmesh_plan, sqlmesh_run]
    comment: 'SQLMESH_PLAN:'
  - tool: Looker
    label: [looker-context-user_id, looker-context-history_slug, looker-context-instance_slug]
    comment: Looker Query Context
  - tool: Looker Studio
    label: [requestor=looker_studio, looker_studio_report_id, looker_studio_datasource_id]
    origin-label: [looker_studio_report_id, looker_studio_datasource_id]
  - tool: Connected Sheets
    label: sheets_trigger
    job-id: sheets_dataconnector
  - tool: Metabase
    comment: -- Metabase
  - tool: Redash
    comment: 'Query Hash: '
    origin-comment: '(query_id: \d+)'
  - tool: Lightdash
    label: [explore_name, chart_uuid, organization_uuid]
    origin-label: [dashboard_uuid, chart_uuid, explore_name]
  - tool: Hex
    comment: Hex query metadata
    origin-comment: '"project_id": ?"([^"]+)"'
  - tool: Mode
    comment: modeanalytics.com
    origin-comment: 'modeanalytics\.com/[^/"]+/reports/(\w+)'
  - tool: Sigma
    comment: Sigma Σ
  - tool: GrowthBook
    label: integration=growthbook
  - tool: Fivetran
    account: '@fivetran-production.iam.gserviceaccount.com'
  - tool: Airbyte
    writes-to: airbyte_internal
  - tool: BigFrames
    label: [bigframes-api, bigframes-mode]
  - tool: Dataflow
    job-id: [beam_bq_job_, beam_load_]
  - tool: Materialized view refresh
    job-id: materialized_view_refresh_
  - tool: Airflow
    label: [airflow-dag, airflow-task]
    job-id: airflow_
    origin-label: airflow-dag
    scheduler: true
  - tool: Scheduled query
    label: data_source_id=scheduled_query
    job-id: scheduled_query_
    origin-label: dts_config_id
    scheduler: true
  - tool: Data Transfer
    label: dts_config_id
    job-id: bqts_
    account: '@gcp-sa-bigquerydatatransfer.iam.gserviceaccount.com'
    origin-label: dts_config_id
  - tool: Console
    job-id: bquxjob_
  - tool: bq
    job-id: bqjob_
