package dev.querytab.bench.causes;

import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;

/** Seeded random draws. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** Both ends are included. */
  int whole(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  double uniform(double least, double most) {
    return random.nextDouble(least, most);
  }

  double logUniform(double least, double most) {
    return Math.exp(uniform(Math.log(least), Math.log(most)));
  }

  /** Log-normal, with a mean of 1. */
  double noise(double sigma) {
    return Math.exp(random.nextGaussian() * sigma - sigma * sigma / 2);
  }

  /** Rounds up or down, so that the mean is the number given. */
  int round(double number) {
    return (int) (number + random.nextDouble());
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** The earlier choices are the likelier. */
  <T> T favourite(List<T> choices) {
    return choices.get((int) (choices.size() * Math.pow(random.nextDouble(), 2)));
  }

  UUID uuid() {
    return new UUID(random.nextLong(), random.nextLong());
  }
}
