package dev.querytab.price;

/** How far a figure can be trusted. */
public enum Certainty {
  MEASURED,
  ESTIMATED,
  UNKNOWN
}
