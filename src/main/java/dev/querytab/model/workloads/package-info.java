/** The models, dashboards, DAGs and other workloads that jobs belong to. */
@NullMarked
package dev.querytab.model.workloads;

import org.jspecify.annotations.NullMarked;
