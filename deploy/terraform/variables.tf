variable "project" {
  description = "The project that holds the service account and pays for its queries: collect.run-in."
  type        = string
}

variable "collected_projects" {
  description = "The projects whose jobs and storage are read: collect.projects."
  type        = set(string)
  default     = []
}

variable "organization" {
  description = "The numeric id in collect.organization, which covers all of its projects."
  type        = string
  default     = null
}

variable "admin_projects" {
  description = "The administration projects of reservations, where the above do not cover them."
  type        = set(string)
  default     = []
}

variable "billing_export" {
  description = "The table in collect.billing-export."
  type        = object({ project = string, dataset = string, table = string })
  default     = null
}

variable "gke_project" {
  description = "The project of a GKE cluster with Workload Identity, whose querytab/querytab may then act as the account."
  type        = string
  default     = null
}
