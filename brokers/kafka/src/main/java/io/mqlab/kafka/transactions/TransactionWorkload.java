package io.mqlab.kafka.transactions;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.ability.support.UnsafeSettings;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import io.mqlab.api.workload.Workload;
import io.mqlab.check.Checkers;
import io.mqlab.check.Guarantee;
import java.util.Map;
import java.util.Optional;

/** Worker 0 sends inputs, worker 1 polls the outputs, and each of the others transforms. */
public final class TransactionWorkload {
  static final int SENDER = 0;
  static final int POLLER = 1;
  static final int FIRST_TRANSFORMER = 2;

  public static final Workload WORKLOAD =
      new Workload(
          "transactions",
          TransactionGenerator::new,
          Map.of("transactions", Checkers.transactions()));

  public static final Map<String, String> DEFAULTS =
      Map.of("guarantee", "exactly-once", "partitions", "3", "concurrency", "5", "rate", "20");

  private TransactionWorkload() {}

  static int transformers(Scenario scenario) {
    return scenario.load().producers() - FIRST_TRANSFORMER;
  }

  /** Refuses what cannot be run, given the clients' settings in force. */
  public static void check(Scenario scenario, Map<String, String> settings) {
    refuseIf(
        scenario.guarantee() != Guarantee.EXACTLY_ONCE,
        "--guarantee: the transactions workload checks exactly-once.");
    int transformers = transformers(scenario);
    refuseIf(
        transformers < 1,
        "--concurrency: transactions need a sender, a poller and a transformer, so at least 3.");
    refuseIf(
        scenario.topics() instanceof Topics.Created topics && topics.partitions() < 2,
        "--partitions: give at least 2, since a transaction spans two.");
    refuseIf(
        !"true".equals(settings.get("producer.enable.idempotence")),
        "Kafka's transactions need producer.enable.idempotence=true, and so producer.acks=all"
            + " and some retries.");
    refuseIf(
        settings.containsKey("consumer.commit.before.processing"),
        "consumer.commit.before.processing means nothing in the workload transactions,"
            + " where offsets are committed with the outputs.");
    refuseIf(
        !"earliest".equalsIgnoreCase(settings.get("consumer.auto.offset.reset")),
        "the transactions workload reads every input, so it needs"
            + " consumer.auto.offset.reset=earliest.");
  }

  /**
   * The setting that allows a finding.
   *
   * @param bug one that these releases have, and that can break any of the rules
   * @param erasure what would let the brokers lose acknowledged records
   */
  public static Optional<Advice.Cause> explain(
      String rule,
      Map<String, String> settings,
      Optional<Advice.Cause> bug,
      Optional<Advice.Cause> erasure) {
    if (rule.equals("aborted-reads")) {
      return UnsafeSettings.when(
              "read_uncommitted".equalsIgnoreCase(settings.get("consumer.isolation.level")),
              "With consumer.isolation.level=read_uncommitted, which is Kafka's default, a consumer"
                  + " is given records whatever becomes of their transaction.",
              "Set consumer.isolation.level=read_committed.")
          .or(() -> bug);
    }
    return UnsafeSettings.when(
            rule.matches("lost-writes|duplicate-writes|torn-transactions")
                && "true".equals(settings.get("consumer.enable.auto.commit")),
            "With consumer.enable.auto.commit=true, offsets are also committed outside the"
                + " transaction, so they can pass inputs whose outputs were aborted, or fall back"
                + " behind committed ones.",
            "Set consumer.enable.auto.commit=false.")
        .or(() -> erasure.filter(any -> rule.matches("lost-writes|torn-transactions")))
        .or(() -> bug);
  }
}
