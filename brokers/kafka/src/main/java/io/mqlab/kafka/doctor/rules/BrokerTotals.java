package io.mqlab.kafka.doctor.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An amount for each broker. */
final class BrokerTotals {
  private final Map<Integer, Double> amounts = new HashMap<>();

  void add(int broker, double amount) {
    amounts.merge(broker, amount, Double::sum);
  }

  void addEach(List<Integer> brokers, long amount) {
    brokers.forEach(broker -> add(broker, (double) amount));
  }

  void move(int from, int to, double amount) {
    add(from, -amount);
    add(to, amount);
  }

  double of(int broker) {
    return amounts.getOrDefault(broker, 0.0);
  }

  double total() {
    return amounts.values().stream().mapToDouble(it -> it).sum();
  }

  /** The mean of the brokers among these other than this one. */
  double meanBeside(int broker, List<Integer> among) {
    return among.stream().filter(id -> id != broker).mapToDouble(this::of).average().orElse(0);
  }
}
