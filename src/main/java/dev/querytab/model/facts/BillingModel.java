package dev.querytab.model.facts;

/** Which bytes of a dataset Google charges for. */
public enum BillingModel {
  LOGICAL,
  PHYSICAL;

  public BillingModel other() {
    return this == LOGICAL ? PHYSICAL : LOGICAL;
  }
}
