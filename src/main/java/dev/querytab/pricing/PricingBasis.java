package dev.querytab.pricing;

/** The rule by which a job is priced. */
public enum PricingBasis {
  BYTES(Certainty.MEASURED, "priced by bytes billed"),
  BUILT_IN_TRAINING(
      Certainty.MEASURED, "priced at 50 times the query price, as training this type of model is"),
  EXTERNAL_TRAINING(
      Certainty.MEASURED,
      "priced by bytes billed, which for this type of model include its training outside BigQuery"),
  FREE_POOL(Certainty.MEASURED, "run in the free shared pool"),
  FREE_TYPE(Certainty.MEASURED, "free, as loads, extracts and copies are"),
  FAILED(Certainty.MEASURED, "free, as failed on-demand queries are"),
  CACHE_HIT(Certainty.MEASURED, "answered from the cache, which is free"),
  NOTHING_USED(Certainty.MEASURED, "billed for nothing"),
  CAPACITY(
      Certainty.MEASURED,
      "run in a reservation and priced as its share, by slot time, of that reservation's bill"),
  IDLE(Certainty.MEASURED, "billed for unused slots"),
  CAPACITY_WITHOUT_COMMITMENTS(
      Certainty.ESTIMATED,
      "priced as a share of a reservation's bill, with the commitments that we have, if any; one that was not collected, or was deleted since, would be missing"),
  CAPACITY_IN_PART(
      Certainty.ESTIMATED,
      "priced as a share of a reservation's bill for the part of the run that has one, and by slot time for the rest"),
  IDLE_WITHOUT_COMMITMENTS(
      Certainty.ESTIMATED,
      "unused slots, priced with the commitments that we have, if any; one that was not collected, or was deleted since, would be missing"),
  SLOTS(
      Certainty.ESTIMATED,
      "run in a reservation and priced by slot time used, a lower bound, because the reservation's own bill is not collected for that time"),
  SLOTS_ASSUMED_EDITION(
      Certainty.ESTIMATED,
      "run in a reservation of unknown edition and priced by slot time at the pricing.assumed-edition rate"),
  MODEL_TRAINING(
      Certainty.ESTIMATED,
      "priced at the built-in model training rate of 50 times the query price, an upper bound, because the model's type is not known"),
  MODEL_WITHOUT_TRAINING(
      Certainty.ESTIMATED,
      "priced by bytes billed, as Google lists no price for creating an imported or remote model"),
  WHOLE_SCRIPT_WITH_TRAINING(
      Certainty.ESTIMATED,
      "priced as a whole script by its bytes billed, a lower bound, because its statements are not in the data and one trains a model at 50 times that price"),
  WHOLE_SCRIPT(
      Certainty.ESTIMATED,
      "priced as a whole script by its bytes billed, because its statements are not in the data"),
  HIDDEN_BYTES(
      Certainty.UNKNOWN,
      "with hidden cost: no bytes billed were reported, as happens under row-level security"),
  HIDDEN_SLOTS(
      Certainty.UNKNOWN, "with hidden cost: run in a reservation, with no slot time reported"),
  UNREADABLE(
      Certainty.UNKNOWN,
      "that BigQuery reported in a form that could not be read; the status page says why"),
  NO_PRICE(Certainty.UNKNOWN, "in a location without a price");

  private final Certainty certainty;
  private final String description;

  PricingBasis(Certainty certainty, String description) {
    this.certainty = certainty;
    this.description = description;
  }

  public Certainty certainty() {
    return certainty;
  }

  /** Completes a sentence that begins "3 jobs". */
  public String description() {
    return description;
  }

  /** How many times the query price each byte pays. */
  public int priceFactor() {
    return this == BUILT_IN_TRAINING || this == MODEL_TRAINING ? 50 : 1;
  }

  public boolean idle() {
    return this == IDLE || this == IDLE_WITHOUT_COMMITMENTS;
  }

  /** Whether it is a part of the capacity bill, and so has a charge and no rate. */
  public boolean shared() {
    return idle()
        || this == CAPACITY
        || this == CAPACITY_WITHOUT_COMMITMENTS
        || this == CAPACITY_IN_PART;
  }
}
