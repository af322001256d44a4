package dev.querytab.analysis.usage;

/** The summed measures of some jobs of one group. */
public record GroupSums(JobGroup group, JobSums sums) {}
