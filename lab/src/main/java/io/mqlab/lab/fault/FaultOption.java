package io.mqlab.lab.fault;

import io.mqlab.api.scenario.FaultPlan;
import java.util.function.Function;

/**
 * A scenario option that only some faults read.
 *
 * @param label stands for its value in the help
 * @param fallback its default, as a user would type it
 * @param parser refuses a wrong value
 */
public record FaultOption<T>(
    String key, String label, String help, String fallback, Function<String, T> parser) {
  T in(FaultPlan plan) {
    return parser.apply(plan.options().getOrDefault(key, fallback));
  }
}
