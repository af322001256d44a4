# A service account with the roles in docs/permissions.md and no others.
# Every grant adds one member, so that no existing policy is replaced.

terraform {
  required_version = ">= 1.3"
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = ">= 5.0"
    }
  }
}

locals {
  member = "serviceAccount:${google_service_account.querytab.email}"
}

resource "google_service_account" "querytab" {
  project      = var.project
  account_id   = "querytab"
  display_name = "Querytab"
  description  = "Reads BigQuery's job and storage metadata."
}

# The second serves list prices.
resource "google_project_service" "api" {
  for_each           = toset(["bigquery.googleapis.com", "cloudbilling.googleapis.com"])
  project            = var.project
  service            = each.value
  disable_on_destroy = false
}

resource "google_project_iam_member" "run_queries" {
  project = var.project
  role    = "roles/bigquery.jobUser"
  member  = local.member
}

resource "google_project_iam_member" "read_jobs_and_reservations" {
  for_each = setunion(var.collected_projects, var.admin_projects)
  project  = each.value
  role     = "roles/bigquery.resourceViewer"
  member   = local.member
}

resource "google_project_iam_member" "read_metadata" {
  for_each = var.collected_projects
  project  = each.value
  role     = "roles/bigquery.metadataViewer"
  member   = local.member
}

resource "google_organization_iam_member" "read" {
  for_each = toset(var.organization == null ? [] : ["resourceViewer", "metadataViewer"])
  org_id   = var.organization
  role     = "roles/bigquery.${each.value}"
  member   = local.member
}

resource "google_bigquery_table_iam_member" "read_billing_export" {
  count      = var.billing_export == null ? 0 : 1
  project    = var.billing_export.project
  dataset_id = var.billing_export.dataset
  table_id   = var.billing_export.table
  role       = "roles/bigquery.dataViewer"
  member     = local.member
}

resource "google_service_account_iam_member" "workload_identity" {
  count              = var.gke_project == null ? 0 : 1
  service_account_id = google_service_account.querytab.name
  role               = "roles/iam.workloadIdentityUser"
  member             = "serviceAccount:${var.gke_project}.svc.id.goog[querytab/querytab]"
}

output "service_account" {
  value = google_service_account.querytab.email
}
