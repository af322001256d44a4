package dev.querytab.pricing;

/** How far a figure can be trusted. */
public enum Certainty {
  MEASURED,
  ESTIMATED,
  UNKNOWN
}
