package dev.querytab.model.facts;

import org.jspecify.annotations.Nullable;

/** The storage billing model that a dataset was seen to have. */
public record DatasetModel(@Nullable String project, String dataset, BillingModel model) {}
