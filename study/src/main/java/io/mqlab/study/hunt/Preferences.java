package io.mqlab.study.hunt;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/** What the search has learnt of its ingredients. It tries each early, and then the fruitful. */
final class Preferences {
  private static final double UNTRIED = 20;
  // The share of the last run in an ingredient's score.
  private static final double RECENCY = 0.5;

  private final Map<Object, Integer> tries = new HashMap<>();
  private final Map<Object, Double> scores = new HashMap<>();
  private int runs;
  private double usualNovelty = -1;

  /** Credits a run's ingredients with its new states, beside what runs have lately brought. */
  void learn(Collection<?> ingredients, int newStates) {
    runs++;
    // To the first run, everything is new.
    double score = usualNovelty < 0 ? 1 : Math.min(4, newStates / (usualNovelty + 1));
    usualNovelty = usualNovelty < 0 ? newStates / 4.0 : 0.7 * usualNovelty + 0.3 * newStates;
    for (Object ingredient : ingredients) {
      tries.merge(ingredient, 1, Integer::sum);
      scores.merge(ingredient, score, (old, now) -> old + RECENCY * (now - old));
    }
  }

  boolean isUntried(Object ingredient) {
    return !tries.containsKey(ingredient);
  }

  int runs() {
    return runs;
  }

  /** None falls to nothing: a bug may need the tenth try. */
  double weight(Object ingredient) {
    int tried = tries.getOrDefault(ingredient, 0);
    return tried == 0
        ? UNTRIED
        : (0.5 + 2 * scores.getOrDefault(ingredient, 0.0)) / Math.sqrt(tried);
  }

  <T> T pick(List<T> ingredients, RandomGenerator random) {
    return pick(ingredients, this::weight, random);
  }

  static <T> T pick(List<T> all, ToDoubleFunction<T> weight, RandomGenerator random) {
    double left = random.nextDouble() * all.stream().mapToDouble(weight).sum();
    for (T one : all) {
      left -= weight.applyAsDouble(one);
      if (left < 0) {
        return one;
      }
    }
    return all.get(all.size() - 1);
  }
}
