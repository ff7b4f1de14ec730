package io.mqlab.ability.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A named, pure function of a snapshot: it contacts nothing, and reads no clock.
 *
 * @param <S> the plug-in's snapshot
 */
public record Rule<S>(String name, BiConsumer<S, RuleOutput> check) {
  @SafeVarargs
  public static <S> List<Rule<S>> concat(List<Rule<S>>... lists) {
    List<Rule<S>> all = new ArrayList<>();
    for (List<Rule<S>> rules : lists) {
      all.addAll(rules);
    }
    return List.copyOf(all);
  }
}
